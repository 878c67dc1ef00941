# A short front to CMake. Each target first installs the Debian or Ubuntu packages that it lacks.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
MAKEFLAGS += --no-print-directory

.PHONY: all configure demo everything test bench install uninstall deb clean
.NOTPARALLEL:

all: configure
	@cmake --build $(BUILD) -j $(JOBS) --target product

configure:
	@scripts/install-packages build $(if $(findstring RIPOSTE_MPI=OFF,$(CMAKE_FLAGS)),,mpi)
	@cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)

demo: all
	@scripts/demo $(BUILD)

everything: configure
	@cmake --build $(BUILD) -j $(JOBS)

test: everything
	@cd $(BUILD) && ctest -j $(JOBS) --output-on-failure $(CTEST_FLAGS)

bench: everything
	python3 bench/run.py $(BENCH_FLAGS)

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)" --strip
	@if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" -eq 0 ]; then ldconfig; fi

uninstall:
	sed 's|^|$(DESTDIR)|' $(BUILD)/install_manifest.txt | xargs -d '\n' rm -f

deb: all
	@scripts/install-packages deb
	@cd $(BUILD) && cpack

clean:
	rm -rf $(BUILD)
