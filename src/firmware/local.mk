libravine_a_SOURCES += \
	src/firmware/fields.h \
	src/firmware/form.c src/firmware/form.h \
	src/firmware/library.c src/firmware/library.h \
	src/firmware/problem_fields.c \
	src/firmware/real.h \
	src/firmware/run_fields.c

# Exported C is made of the engine's own 0BSD files, which become arrays of lines here.
firmware_sources = $(srcdir)/src/firmware/real.h $(srcdir)/src/base/random.h \
	$(srcdir)/src/optim/rules/*.h $(srcdir)/src/problem/loss/named/*.h
quote_lines = $(SED) 's/[\\"?]/\\&/g; s/.*/"&",/'

firmware_sources.inc: $(firmware_sources)
	$(AM_V_GEN)for file in `grep -l 'SPDX-License-Identifier: 0BSD' $(firmware_sources)`; do \
	  cat "$$file"; echo; \
	done | $(quote_lines) >$@.tmp && mv $@.tmp $@

firmware_template.inc: $(srcdir)/src/firmware/descent.c.in
	$(AM_V_GEN)$(quote_lines) $(srcdir)/src/firmware/descent.c.in >$@.tmp && mv $@.tmp $@

src/firmware/library.$(OBJEXT): firmware_sources.inc
src/firmware/form.$(OBJEXT): firmware_template.inc
CLEANFILES += firmware_sources.inc firmware_template.inc
EXTRA_DIST += src/firmware/descent.c.in
