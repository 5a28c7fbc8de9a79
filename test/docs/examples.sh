# shellcheck shell=bash source=test/docs/Inputs/checkout.sh
# The pages' programs print what they show.
# RUN: %scenario
source "$ROOT/test/docs/Inputs/checkout.sh"

example squares.c starting.md:c starting.md:sh starting.md:text
sed -i 's/map(to : x)/map(alloc : x)/' squares.c
ferry-cc -O2 -g squares.c -o squares
if FERRY_CHECK=1 ./squares 2>report; then exit 1; fi
grep -q "read of 'x', which has no value on the device" report

example keep.c libraries.md:c libraries.md:sh libraries.md:text
example roots.c elementwise.md:c elementwise.md:sh elementwise.md:text

cat >region.c <<END
int main(void) {
  long n = 3, x[] = {1, 2, 4}, sum = 0;
$(manual architecture.md:c)
  return sum != 7;
}
END
ferry-cc -O2 region.c -o region
./region
