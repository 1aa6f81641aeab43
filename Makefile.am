AM_CPPFLAGS = -I$(srcdir)/src -D_GNU_SOURCE -DPKGDATADIR='"$(pkgdatadir)"' $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -fno-math-errno -Wall -Wextra -Wpedantic -Wconversion -Wshadow \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wvla -Wundef $(WERROR)
ARFLAGS = cr

bin_PROGRAMS = src/ravine
src_ravine_SOURCES = src/main.c

noinst_LIBRARIES = libravine.a libbaseline.a
libravine_a_SOURCES =
LDADD = libravine.a $(kernel_libraries) libravine.a $(DEPS_LIBS) -lm

# Kernels are compiled once for each instruction set; src/base/isa.h picks one at run time.
kernel_sources =
kernel_libraries = libbaseline.a
libbaseline_a_SOURCES = $(kernel_sources)
libbaseline_a_CFLAGS = $(AM_CFLAGS) -ffp-contract=fast -DISA=baseline
if X86_64
noinst_LIBRARIES += libavx2.a libavx512.a
kernel_libraries += libavx2.a libavx512.a
libavx2_a_SOURCES = $(kernel_sources)
libavx2_a_CFLAGS = $(AM_CFLAGS) -ffp-contract=fast -DISA=avx2 -mavx2 -mfma
libavx512_a_SOURCES = $(kernel_sources)
libavx512_a_CFLAGS = $(AM_CFLAGS) -ffp-contract=fast -DISA=avx512 -mavx512f -mavx512dq -mfma
endif

check_PROGRAMS =
EXTRA_PROGRAMS =
BUILT_SOURCES =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = quickstart

include src/base/local.mk
include src/linalg/local.mk
include src/expr/local.mk
include src/table/local.mk
include src/model/local.mk
include src/problem/local.mk
include src/optim/local.mk
include src/run/local.mk
include src/advice/local.mk
include src/sets/local.mk
include src/tune/local.mk
include src/firmware/local.mk
include src/plot/local.mk
include src/shell/local.mk
include src/tui/local.mk
include data/local.mk
include doc/local.mk
include tests/local.mk
include bench/local.mk

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +

.PHONY: print-tidy-flags
print-tidy-flags: $(BUILT_SOURCES)
	@echo -std=c11 -I. $(AM_CPPFLAGS) -DISA=baseline -DSCREENS=__FILE__
