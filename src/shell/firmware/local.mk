libravine_a_SOURCES += \
	src/shell/exports/c.c \
	src/shell/firmware/fields.h \
	src/shell/firmware/form.c src/shell/firmware/form.h \
	src/shell/firmware/library.c src/shell/firmware/library.h \
	src/shell/firmware/problem_fields.c \
	src/shell/firmware/real.h \
	src/shell/firmware/run_fields.c

# Exported C is made of the engine's own 0BSD files, which become arrays of lines here.
firmware_sources = $(srcdir)/src/shell/firmware/real.h $(srcdir)/src/base/random.h \
	$(srcdir)/src/optim/rules/*.h $(srcdir)/src/problem/losses/*.h
quote_lines = $(SED) 's/[\\"?]/\\&/g; s/.*/"&",/'

firmware_sources.inc: $(firmware_sources)
	$(AM_V_GEN)for file in `grep -l 'SPDX-License-Identifier: 0BSD' $(firmware_sources)`; do \
	  cat "$$file"; echo; \
	done | $(quote_lines) >$@.tmp && mv $@.tmp $@

firmware_template.inc: $(srcdir)/src/shell/firmware/descent.c.in
	$(AM_V_GEN)$(quote_lines) $(srcdir)/src/shell/firmware/descent.c.in >$@.tmp && mv $@.tmp $@

src/shell/firmware/library.$(OBJEXT): firmware_sources.inc
src/shell/firmware/form.$(OBJEXT): firmware_template.inc
CLEANFILES += firmware_sources.inc firmware_template.inc
EXTRA_DIST += src/shell/firmware/descent.c.in
