/* In a whole program: lists its modules on the board, and moves their hits there. */
#ifndef BEDIV_EXECUTOR_PROGRAM_BOARD_MODULES_H
#define BEDIV_EXECUTOR_PROGRAM_BOARD_MODULES_H

#include "executor/program/protocol.h"

/* Lists one of this process's modules, unless an earlier run has. NULL if there is no room. */
const struct board_module *board_modules_add(struct board *board, size_t index);

/* Adds counters that are laid out as that module's to those of its branches, and clears them. */
void board_modules_move_hits(struct board *board, uint32_t first, size_t index, uint8_t *counters);

#endif
