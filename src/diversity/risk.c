#include "diversity/risk.h"

void discoveries_add(struct discoveries *discoveries, uint64_t run, size_t branches)
{
    double weight = (double)run * (double)run;
    discoveries->count++;
    discoveries->run_weight += weight;
    discoveries->branch_weight += weight * (double)branches;
}

struct risk risk_after(const struct discoveries *discoveries, uint64_t runs)
{
    double n = (double)MAX(runs, 1);
    double chance = (2 * discoveries->run_weight / (n * n) + 1) / n;
    return (struct risk){MIN(chance, 1), 2 * discoveries->branch_weight / (n * n * n)};
}

struct discoveries risk_recall(struct risk risk, uint64_t count, uint64_t runs)
{
    double n = (double)runs;
    return (struct discoveries){count, MAX(risk.chance * n - 1, 0) * n * n / 2,
                                risk.branches_per_run * n * n * n / 2};
}

double risk_chao1(const double *abundances, size_t count)
{
    double total = 0;
    double once = 0;
    double twice = 0;
    for (size_t i = 0; i < count; i++) {
        total += abundances[i];
        once += abundances[i] == 1;
        twice += abundances[i] == 2;
    }
    if (once == 0)
        return 0;
    return (total - 1) / total * (twice > 0 ? once * once / (2 * twice) : once * (once - 1) / 2);
}
