# Short ways to drive CMake.  `make demo` and `make test` first install the packages they lack.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)
CMAKE_FLAGS ?=

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all demo test update-tests format clean configure packages-build packages-test

# build/bin/shale and build/lib/, optimized.
all: configure
	cmake --build $(BUILD) --parallel $(JOBS)

# Optimizes an example, shows it before and after, and draws it.
demo: packages-build all
	@scripts/demo $(BUILD)

test: packages-test all
	cmake --build $(BUILD) --parallel $(JOBS) --target tests
	tests/run.py --build $(BUILD)

# Rewrites the expected output in tests/cases.  Read the diff before you commit it.
update-tests: all
	cmake --build $(BUILD) --parallel $(JOBS) --target tests
	tests/run.py --build $(BUILD) --update

format:
	git ls-files -z --cached --others --exclude-standard '*.[ch]' '*.[ch]pp' | \
		xargs -0 clang-format -i

clean:
	rm -rf $(BUILD)

configure:
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)

packages-build packages-test:
	@scripts/install-packages $(@:packages-%=%)
