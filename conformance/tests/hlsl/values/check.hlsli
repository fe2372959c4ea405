// Word i of `numbers` is i, and float i of the constant buffer at b0 is i, but no compiler can know that.
ByteAddressBuffer numbers : register(t0);
// How many checks ran, how many failed, and the lines of those.
RWByteAddressBuffer report : register(u0);
RWByteAddressBuffer memory : register(u1);

int n(int value) { return numbers.Load(4 * value); }
float f(int value) { return n(value); }

static uint checks, failures;

void check(bool holds, uint at) {
    report.Store(0, ++checks);
    if (!holds) {
        report.Store(4, ++failures);
        report.Store(4 + 4 * failures, at);
    }
}

#define SAME(actual, ...) check(all((actual) == (__VA_ARGS__)), __LINE__)
#define NEAR(actual, ...) check(all(abs((actual) - (__VA_ARGS__)) < 0.002), __LINE__)
#define MAIN [numthreads(1, 1, 1)] void main()
