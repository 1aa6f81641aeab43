// A blueprint as the text of one C file. Private to src/firmware.
#pragma once

#include "firmware/blueprint.h"

// Its names begin with that of the file at `path`. `remarks` are sentences for its first lines.
char *source_text(const Blueprint *blueprint, const Settings *settings, const char *path,
                  const GPtrArray *remarks);

// Bytes of RAM, where an int has four.
size_t source_state_bytes(const Blueprint *blueprint);
size_t source_sums_bytes(const Blueprint *blueprint);
