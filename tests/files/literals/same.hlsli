// Each check folds away unless it fails. What is stored then is its line.
RWByteAddressBuffer failures;

#define SAME(actual, ...) if (any((actual) != (__VA_ARGS__))) failures.Store(4 * __LINE__, __LINE__)
#define MAIN [numthreads(1, 1, 1)] void main()
