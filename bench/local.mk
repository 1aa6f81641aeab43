# By name: as a folder, `bench` would be the target below, and `make dist` would run it.
EXTRA_DIST += \
	bench/bench_fits.py \
	bench/bench_firmware.py \
	bench/bench_float.py \
	bench/bench_load.py \
	bench/bench_run.py \
	bench/bench_screen.py \
	bench/bench_sizes.py \
	bench/bench_survey.py \
	bench/bench_tune.py \
	bench/ensmallen_peer.cpp \
	bench/firmware/minpack_peer.c \
	bench/harness.py \
	bench/main.py \
	bench/optax_peer.py \
	bench/optuna_peer.py \
	bench/synthetic.py

# PEERS is a Python that has the peers installed; BENCH names the benchmarks to run.
PEERS = $(PYTHON)
.PHONY: bench
bench: src/ravine
	RAVINE=$(abs_builddir)/src/ravine RAVINE_DATA=$(abs_srcdir)/data \
		$(PEERS) -B $(srcdir)/bench/main.py $(BENCH)
