"""The tasks of etna.py: for each workload and fault, the properties that are to expose it.

Inputs that are valid by construction showed which properties can expose a fault. Where more than
two can, it has the two that the faults above it use least. Neither tool had a part in the choice.
"""

TASKS = {
    "bst": {
        "insert_drops_tree": ["insert_post", "insert_model"],
        "insert_never_right": ["insert_insert", "insert_erase"],
        "insert_keeps_value": ["insert_post", "union_insert"],
        "erase_drops_path": ["erase_post", "erase_model"],
        "erase_turns_wrong": ["erase_erase", "union_erase"],
        "union_appends": ["union_valid", "union_post"],
        "union_orders_roots": ["union_model", "union_union"],
        "union_loses_bias": ["union_post", "union_model"],
    },
    "rbt": {
        "insert_drops_tree": ["insert_post", "insert_model"],
        "insert_never_right": ["insert_insert", "insert_erase"],
        "insert_keeps_value": ["insert_post", "insert_model"],
        "insert_black_leaf": ["insert_valid"],
        "insert_left_unbalanced": ["insert_valid"],
        "insert_right_unbalanced": ["insert_valid"],
        "balance_swaps_outer": ["erase_valid", "erase_post"],
        "balance_swaps_inner": ["erase_model", "erase_erase"],
        "erase_drops_path": ["erase_post", "erase_model"],
        "erase_turns_wrong": ["insert_erase", "erase_erase"],
        "erase_red_root": ["erase_valid"],
        "mend_left_miscolors": ["erase_valid"],
        "mend_right_miscolors": ["erase_valid"],
        "join_reds_miscolors": ["erase_valid"],
        "join_blacks_miscolors": ["erase_valid"],
    },
    "stlc": {
        "shift_moves_none": ["step_keeps_type", "steps_keep_type"],
        "shift_moves_bound": ["step_keeps_type", "steps_keep_type"],
        "shift_spares_cutoff": ["step_keeps_type", "steps_keep_type"],
        "shift_ignores_binder": ["step_keeps_type", "steps_keep_type"],
        "substitute_all": ["step_keeps_type", "steps_keep_type"],
        "substitute_none": ["step_keeps_type", "steps_keep_type"],
        "substitute_captures": ["step_keeps_type", "steps_keep_type"],
        "substitute_keeps_index": ["step_keeps_type", "steps_keep_type"],
        "beta_never_shifts": ["step_keeps_type", "steps_keep_type"],
        "beta_stays_shifted": ["step_keeps_type", "steps_keep_type"],
    },
}
