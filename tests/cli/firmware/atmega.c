// simavr shows what the serial port sends, and ends when the core sleeps with no interrupts.
#include "board.h"

#ifdef __AVR__
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

void board_write(char letter) {
    UCSR0B = _BV(TXEN0);
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = letter;
}

int board_finish(void) {
    cli();
    sleep_mode();
    return 0;
}
#endif
