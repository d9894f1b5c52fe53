// C++ that links Brisance and a second Rust library, each with a panic handler of its own.
#include "brisance.h"

extern "C" unsigned other_item(const unsigned *items, unsigned index);

int main() {
    const unsigned items[] = {3, 5};
    const BrisanceLinear a = {BRISANCE_LINEAR_POINT, {0, 0, 0}, {}};
    const BrisanceLinear b = {BRISANCE_LINEAR_POINT, {3, 4, 0}, {}};
    BrisanceApproach approach;
    return brisance_closest(&a, &b, &approach, nullptr) != BRISANCE_OK ||
           approach.distance != static_cast<float>(other_item(items, 1));
}
