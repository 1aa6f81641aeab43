libravine_a_SOURCES += \
	src/linalg/bounds.c src/linalg/bounds.h \
	src/linalg/ldl.h \
	src/linalg/matrix.c src/linalg/matrix.h \
	src/linalg/matrix_lanes.h
kernel_sources += \
	src/linalg/matrix_kernel.c
