# Each folder's local.mk adds its own unit tests to check_PROGRAMS.
TESTS = $(check_PROGRAMS)
EXTRA_DIST += tests/conftest.py tests/leaks.supp tests/pytest.ini tests/cli tests/screen

check-local: src/ravine
	RAVINE=$(abs_builddir)/src/ravine $(PYTHON) -B -m pytest -n auto $(srcdir)/tests $(PYTEST_FLAGS)

# For tests/fuzz/run, which configures a build with the sanitizers.
EXTRA_DIST += tests/fuzz
.PHONY: fuzzer
fuzzer: $(BUILT_SOURCES) $(noinst_LIBRARIES)
	$(COMPILE) -fsanitize=fuzzer -o fuzz_$(FUZZER) $(srcdir)/tests/fuzz/fuzz_$(FUZZER).c $(LDADD)
