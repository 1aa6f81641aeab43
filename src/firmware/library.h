// The engine's own 0BSD sources, built into the program for exported C.
#pragma once

// The definitions that `code` uses and those that they use, each before its first use.
char *library_definitions(const char *code);
