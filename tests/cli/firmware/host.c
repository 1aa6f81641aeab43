#include "board.h"

#include <stdio.h>

void board_write(char letter) {
    putchar(letter);
}

int board_finish(void) {
    return 0;
}
