#include "shell/syntax/keys.h"

#include <stddef.h>

const Key keys[] = {
    {' ', "pause toggle", "Pause, or go on", "space pause"},
    {'[', "lr /2", "Halve the rate", "[ ] rate"},
    {']', "lr *2", "Double the rate", NULL},
    {'{', "decay /2", "Halve the decay", "{ } decay"},
    {'}', "decay *2", "Double the decay; from 0 it becomes 0.001", NULL},
    {'(', "optimizer previous", "The optimizer before", "( ) optimizer"},
    {')', "optimizer next", "The next optimizer", NULL},
    {',', "back", "One step back", ", . step"},
    {'.', "step", "One step on", NULL},
    {'<', "speed /2", "Slower", "< > speed"},
    {'>', "speed *2", "Faster", NULL},
    {'?', "help", "List the commands", "? help"},
    {'/', "view next", "The next layout of panels", "/ view"},
    {'^', "back 10%", "Rewind a tenth of the run", "^ rewind"},
    {'!', "back good", "Return to before a divergence", NULL},
    {'+', "view zoom in", "Zoom in on the surface", NULL},
    {'-', "view zoom out", "Zoom out", NULL},
    {0},
};
