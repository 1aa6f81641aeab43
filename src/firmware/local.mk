libravine_a_SOURCES += \
	src/firmware/blueprint.c src/firmware/blueprint.h \
	src/firmware/centring.c \
	src/firmware/check.c src/firmware/check.h \
	src/firmware/clause_blueprint.c \
	src/firmware/descent_blueprint.c \
	src/firmware/device/cost.h \
	src/firmware/device/descent.h \
	src/firmware/device/interface.h \
	src/firmware/device/newton_fit.h \
	src/firmware/device/real.h \
	src/firmware/device/results.h \
	src/firmware/device/rows.h \
	src/firmware/device/scaling.h \
	src/firmware/device/shape.h \
	src/firmware/device/shapeless.h \
	src/firmware/device/statistics.h \
	src/firmware/device/strays.h \
	src/firmware/device/sums.h \
	src/firmware/device/sums_interface.h \
	src/firmware/device/verdict.h \
	src/firmware/emulator/emulated.h \
	src/firmware/emulator/emulator.c src/firmware/emulator/emulator.h \
	src/firmware/firmware.c src/firmware/firmware.h \
	src/firmware/library.c src/firmware/library.h \
	src/firmware/source.c src/firmware/source.h
# Exported C is made of ravine's own 0BSD files, which become an array of lines here.
firmware_sources = $(srcdir)/src/base/random.h $(srcdir)/src/linalg/ldl.h \
	$(srcdir)/src/problem/loss/named/*.h $(srcdir)/src/optim/rules/*.h \
	$(srcdir)/src/optim/methods/*.h $(srcdir)/src/model/shapes/*.h \
	$(srcdir)/src/firmware/device/*.h

firmware_sources.inc: $(firmware_sources)
	$(AM_V_GEN)for file in `grep -l 'SPDX-License-Identifier: 0BSD' $(firmware_sources)`; do \
	  echo "@$${file#$(srcdir)/src/}"; cat "$$file"; \
	done | $(SED) 's/[\\"?]/\\&/g; s/.*/"&",/' >$@.tmp && mv $@.tmp $@

src/firmware/library.$(OBJEXT): firmware_sources.inc
CLEANFILES += firmware_sources.inc
