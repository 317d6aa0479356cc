# Short ways to drive CMake.  The demo, tests and benchmark first install the packages they lack.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
CMAKE_FLAGS ?=
PREFIX ?= /usr/local
BENCH_FLAGS ?=
SHADERS ?= bench/shaders
FUZZ_FLAGS ?=

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
PACKAGES = packages-build packages-test packages-coverage packages-bench packages-fuzz packages-aarch64
PACKAGES += packages-package packages-web packages-test-web
.PHONY: install package test-package update-abi update-docs web test-web bench-web
.PHONY: all demo test test-aarch64 coverage bench fuzz update-tests format clean configure $(PACKAGES)

# build/bin/shale and build/lib/, optimized.
all: configure
	cmake --build $(BUILD) --parallel $(JOBS)

# Optimizes an example, shows it before and after, and draws it.
demo: packages-build all
	@scripts/demo $(BUILD)

test: packages-test all
	cmake --build $(BUILD) --parallel $(JOBS) --target tests
	tests/run.py --build $(BUILD)

# Into PREFIX, under DESTDIR if that is set.
install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

# A .deb and a source archive, in build/package.
package: packages-package all
	scripts/package $(BUILD)

# The recorded interface, and each way to install or fetch shale.
test-package: packages-test package
	scripts/check_abi.py --build $(BUILD)
	SHALE_BUILD=$(BUILD) python3 -B tests/scripts/packages.py

# Records additions to the public interface.
update-abi: all
	scripts/check_abi.py --build $(BUILD) --record

# The share of the library's lines that the tests reach, by file.  Fails under 90%.
coverage: packages-coverage
	cmake -S . -B $(BUILD)-coverage $(CMAKE_FLAGS) -DCMAKE_C_COMPILER=clang -DSHALE_COVERAGE=ON \
		-DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O1
	cmake --build $(BUILD)-coverage --parallel $(JOBS) --target all tests
	scripts/coverage.py $(BUILD)-coverage

# The tests under qemu, and a check that AArch64 draws the same bits as this machine.
test-aarch64: packages-aarch64 all
	scripts/test-aarch64 $(BUILD)

# Times shale beside glslang and llvmpipe.  `bench/run.py --help` lists the BENCH_FLAGS.
bench: packages-bench
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS) -DSHALE_BENCH=ON
	cmake --build $(BUILD) --parallel $(JOBS) --target bench
	bench/run.py --build $(BUILD) $(BENCH_FLAGS)

# Runs each fuzz target for 20 minutes.  `fuzz/run.py --help` lists the FUZZ_FLAGS.
FUZZ_CFLAGS = -O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link \
	-fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp
fuzz: packages-fuzz
	cmake -S . -B $(BUILD)-fuzz -DCMAKE_C_COMPILER=clang \
		-DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG="$(FUZZ_CFLAGS)"
	cmake --build $(BUILD)-fuzz --parallel $(JOBS) --target fuzz
	fuzz/run.py --build $(BUILD)-fuzz $(FUZZ_FLAGS)

# The npm package in web/, and the playground in web/build/playground/.
web: packages-web
	@scripts/web build

test-web: packages-test-web all web
	scripts/web test $(BUILD)

# Times the package beside the native library, on the folder SHADERS.
bench-web: packages-build all web
	cmake --build $(BUILD) --target bench_native
	scripts/web bench $(BUILD) $(SHADERS)

# Rewrites the expected output in tests/cases.  Read the diff before you commit it.
update-tests: all
	cmake --build $(BUILD) --parallel $(JOBS) --target tests
	tests/run.py --build $(BUILD) --update

# Rewrites the parts of the manual that the compiler gives.  Read the diff before you commit it.
update-docs: all
	scripts/list_support.py > docs/reference/support.md
	SHALE_BUILD=$(BUILD) python3 -B tests/scripts/docs_examples_test.py --update

format:
	git ls-files -z --cached --others --exclude-standard '*.[ch]' '*.[ch]pp' | \
		xargs -0 clang-format -i

clean:
	rm -rf $(BUILD)

configure:
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)

$(PACKAGES):
	@scripts/install-packages $(@:packages-%=%)
