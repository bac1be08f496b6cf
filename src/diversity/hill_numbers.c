#include "diversity/hill_numbers.h"

#include <math.h>

static double species_of(const double *species, size_t group)
{
    return species ? species[group] : 1;
}

static double exp_entropy(const double *abundances, const double *species, size_t count,
                          double total)
{
    double entropy = 0;
    for (size_t i = 0; i < count; i++)
        if (abundances[i] > 0)
            entropy -= species_of(species, i) * abundances[i] / total * log(abundances[i] / total);
    return exp(entropy);
}

/* The shares are taken of the largest abundance, so that a high order does not underflow. */
static double power_mean(const double *abundances, const double *species, size_t count, double q,
                         double total, double largest)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double share = abundances[i] / largest;
        if (share > 0)
            sum += species_of(species, i) * (q == 2 ? share * share : pow(share, q));
    }
    return exp((log(sum) + q * log(largest / total)) / (1 - q));
}

double hill_number_of_groups(const double *abundances, const double *species, size_t count,
                             double q)
{
    double present = 0;
    double total = 0;
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        present += abundances[i] > 0 ? species_of(species, i) : 0;
        total += species_of(species, i) * abundances[i];
        largest = MAX(largest, abundances[i]);
    }
    if (q == 0 || present == 0)
        return present;
    if (isinf(q))
        return total / largest;
    /* The general formula loses its digits as q nears 1, where the limit takes over. */
    if (fabs(q - 1) < 1e-8)
        return exp_entropy(abundances, species, count, total);
    return power_mean(abundances, species, count, q, total, largest);
}

double hill_number(const double *abundances, size_t count, double q)
{
    return hill_number_of_groups(abundances, NULL, count, q);
}
