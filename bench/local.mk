EXTRA_DIST += bench

# PEERS is a Python that has the peers installed; BENCH names the benchmarks to run.
PEERS = $(PYTHON)
.PHONY: bench
bench: src/ravine
	RAVINE=$(abs_builddir)/src/ravine RAVINE_DATA=$(abs_srcdir)/data \
		$(PEERS) -B $(srcdir)/bench/main.py $(BENCH)
