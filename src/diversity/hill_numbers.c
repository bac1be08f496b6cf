#include "diversity/hill_numbers.h"

#include <math.h>

static double exp_entropy(const double *abundances, size_t count, double total)
{
    double entropy = 0;
    for (size_t i = 0; i < count; i++)
        if (abundances[i] > 0)
            entropy -= abundances[i] / total * log(abundances[i] / total);
    return exp(entropy);
}

/* The shares are taken of the largest abundance, so that a high order does not underflow. */
static double power_mean(const double *abundances, size_t count, double q, double total,
                         double largest)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double share = abundances[i] / largest;
        if (share > 0)
            sum += q == 2 ? share * share : pow(share, q);
    }
    return exp((log(sum) + q * log(largest / total)) / (1 - q));
}

double hill_number(const double *abundances, size_t count, double q)
{
    double species = 0;
    double total = 0;
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        species += abundances[i] > 0;
        total += abundances[i];
        largest = MAX(largest, abundances[i]);
    }
    if (q == 0 || species == 0)
        return species;
    if (isinf(q))
        return total / largest;
    /* The general formula loses its digits as q nears 1, where the limit takes over. */
    if (fabs(q - 1) < 1e-8)
        return exp_entropy(abundances, count, total);
    return power_mean(abundances, count, q, total, largest);
}
