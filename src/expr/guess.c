// Undrawn parameters form groups that share one unknown scale. A part of the formula that only
// multiplies a group is proportional to a power of that scale. The first sum or function above it
// then decides the scale, or joins the group to another.
#include "expr/guess.h"

#include "base/random.h"
#include "expr/machine.h"
#include "expr/node.h"

#include <math.h>

enum { KNOWN = -1, WAITING = -2 };

typedef struct {
    Op op;
    size_t arguments[MOST_ARGUMENTS];
    double number;
    size_t symbol;
    bool in_function, in_output; // it is added into a function's argument; into the prediction
} Part;

struct Guesser {
    size_t parameter_count, part_count;
    Part parts[];
};

typedef struct {
    int group;     // or KNOWN; or WAITING, if it depends on several
    double degree; // the power of the group's scale to which it is proportional
    double at[GUESS_ROWS];
} PartValue;

typedef struct {
    const Guesser *guesser;
    const GuessRows *rows;
    uint64_t *random;
    PartValue *parameters, *parts;
} Draw;

static bool is_periodic(Op op) {
    return op == OP_SIN || op == OP_COS || op == OP_TAN;
}

static bool is_sum(Op op) {
    return op == OP_ADD || op == OP_SUBTRACT;
}

static bool weighs_two_sides(Op op) {
    return is_sum(op) || (operations[op].shape == BRANCHING && operations[op].arity == 2);
}

// A function such as exp or tanh, whose argument has no unit.
static bool needs_pure_number(Op op) {
    return operations[op].arity == 1 && op != OP_NEGATE && op != OP_SQUARE && op != OP_SQRT &&
           op != OP_ABS && op != OP_SIGN && op != OP_LOG && op != OP_LOG10;
}

Guesser *guesser_new(const Expr *formula, const Symbol *symbols, size_t parameter_count,
                     size_t input_count) {
    g_autoptr(GArray) walk = node_walk(&formula, 1, NULL);
    Guesser *guesser = g_malloc0(sizeof(Guesser) + walk->len * sizeof(Part));
    guesser->parameter_count = parameter_count;
    guesser->part_count = walk->len;
    guesser->parts[walk->len - 1].in_output = true;
    for (size_t i = walk->len; i-- > 0;) {
        const Visit *visit = &g_array_index(walk, Visit, i);
        Part *part = &guesser->parts[i];
        part->op = visit->node->op;
        part->number = visit->node->value;
        while (part->op == OP_VARIABLE && part->symbol + 1 < parameter_count + input_count &&
               !symbol_equal(symbols[part->symbol], visit->node->symbol)) {
            part->symbol++;
        }
        const bool passes_on = is_sum(part->op) || part->op == OP_NEGATE;
        for (size_t k = 0; k < operations[part->op].arity; k++) {
            Part *argument = &guesser->parts[part->arguments[k] = visit->arguments[k]];
            argument->in_function |=
                needs_pure_number(part->op) || (passes_on && part->in_function);
            argument->in_output |= passes_on && part->in_output;
        }
    }
    return guesser;
}

void guesser_free(Guesser *guesser) {
    g_free(guesser);
}

static double uniform(Draw *draw) {
    return draw->rows->is_tame ? 0.5 : (double)(random_next(draw->random) >> 11) * 0x1p-53;
}

static bool chance(Draw *draw, double share) {
    return uniform(draw) < share;
}

static double between(Draw *draw, double low, double high) {
    return low * pow(high / low, uniform(draw));
}

// People write formulas so that their parameters are mostly positive.
static double usual_sign(Draw *draw) {
    return chance(draw, 0.75) ? 1 : -1;
}

static size_t any_row(Draw *draw) {
    return 2 + random_below(draw->random, GUESS_ROWS - 2);
}

static double range_of(const double *values) {
    double low = INFINITY, high = -INFINITY;
    for (size_t row = 0; row < GUESS_ROWS; row++) {
        low = isfinite(values[row]) ? fmin(low, values[row]) : low;
        high = isfinite(values[row]) ? fmax(high, values[row]) : high;
    }
    return high > low ? high - low : 0;
}

static double size_of(const double *values) {
    double size = 0;
    for (size_t row = 0; row < GUESS_ROWS; row++) {
        size = hypot(size, values[row]);
    }
    return size;
}

// Multiplies a part by the factor, through its group. That then becomes known, or joins `other`'s.
static void settle(Draw *draw, PartValue part, double factor, const PartValue *other) {
    factor = isfinite(factor) && factor != 0 ? factor : 1;
    for (size_t j = 0; j < draw->guesser->parameter_count; j++) {
        PartValue *parameter = &draw->parameters[j];
        if (parameter->group == part.group) {
            const bool turns = factor < 0 && fabs(fmod(parameter->degree, 2)) == 1;
            parameter->at[0] *=
                pow(fabs(factor), parameter->degree / part.degree) * (turns ? -1 : 1);
            parameter->degree *= other ? other->degree / part.degree : 0;
            parameter->group = other ? other->group : KNOWN;
        }
    }
}

// Gives the part about this size.
static void settle_near(Draw *draw, PartValue part, double size, double width) {
    const double factor = fabs(size / part.at[any_row(draw)]) * between(draw, 1 / width, width);
    settle(draw, part, usual_sign(draw) * factor, NULL);
}

// How far an argument runs over the data: a few units, or as many as the rows can resolve.
static double argument_range(Draw *draw, Op op) {
    const double places = draw->rows->places;
    if (is_periodic(op)) {
        return chance(draw, 0.5) ? between(draw, 1, M_PI * places) : M_PI * places * uniform(draw);
    }
    return chance(draw, 0.6) ? between(draw, 0.2, 50) : between(draw, 10, places * places);
}

static void settle_argument(Draw *draw, PartValue part, Op op) {
    const double range = range_of(part.at);
    // Over data that spans decades, the scale may also be that of any one row.
    if (range > 0 && (is_periodic(op) || chance(draw, 0.8))) {
        const double sign = is_periodic(op) ? 1 : usual_sign(draw);
        settle(draw, part, sign * argument_range(draw, op) / range, NULL);
    } else {
        settle_near(draw, part, 1, 5);
    }
}

static void settle_as_output(Draw *draw, PartValue part) {
    const double range = range_of(draw->rows->target);
    const bool by_range = range > 0 && chance(draw, 0.3);
    settle_near(draw, part, by_range ? range : draw->rows->target[any_row(draw)], 2);
}

// Makes the part cancel the other side somewhere in or near the data, or be of a like size.
static void settle_against(Draw *draw, PartValue part, const PartValue *side, Op op) {
    double cancelling[GUESS_ROWS];
    for (size_t row = 0; row < GUESS_ROWS; row++) {
        cancelling[row] = (op == OP_ADD ? -1 : 1) * side->at[row] / part.at[row];
    }
    const double range = range_of(cancelling), here = cancelling[any_row(draw)];
    double factor = usual_sign(draw) * fabs(here) * between(draw, 0.03, 30);
    if (draw->rows->is_tame) {
        const double middle = (cancelling[0] + cancelling[1] + here) / 3;
        const bool is_place = op != OP_ADD && side->group == KNOWN && isfinite(middle);
        factor = is_place ? middle : size_of(side->at) / size_of(part.at);
    } else if (range > 0 && chance(draw, here > 0 ? 0.8 : 0.4)) {
        const double beyond = copysign(between(draw, 0.003, 3), cancelling[0] - cancelling[1]);
        const size_t end = random_below(draw->random, 2);
        factor = chance(draw, 0.75) ? here + range * (2 * uniform(draw) - 1) / draw->rows->places
                                    : cancelling[end] + (end ? -beyond : beyond) * range;
    }
    const bool joins = side->group >= 0 && side->group != part.group;
    part.degree -= side->group == part.group ? side->degree : 0;
    settle(draw, part, factor, joins ? side : NULL);
}

// Each of the next three either describes the result, or settles a group and returns false.
static bool combine_sides(Draw *draw, const Part *part, PartValue *a, PartValue *b,
                          PartValue *result) {
    PartValue *free = b->group >= 0 ? b : a, *side = free == b ? a : b;
    const bool is_constant = side->group == KNOWN && range_of(side->at) == 0;
    // Beside a term that varies within a function, a constant says nothing of its size.
    if (is_constant && (side->at[0] == 0 || (part->in_function && range_of(free->at) > 0))) {
        *side = (PartValue){free->group, free->degree, {0}};
    }
    if (side->group == free->group && side->degree == free->degree) {
        result->group = free->group;
        result->degree = is_sum(part->op) || operations[part->op].function ? free->degree : 0;
        return true;
    }
    if (part->in_output && side->group == KNOWN && chance(draw, 0.5)) {
        settle_as_output(draw, *free);
    } else {
        settle_against(draw, *free, side, part->op);
    }
    return false;
}

static bool combine_power(Draw *draw, const PartValue *base, const PartValue *exponent,
                          PartValue *result) {
    const double range = range_of(exponent->at);
    if (exponent->group >= 0) {
        settle_argument(draw, *exponent, OP_EXP);
    } else if (range > 0) {
        const double wanted = exp((chance(draw, 0.5) ? 1 : -1) * between(draw, 0.2, 30) / range);
        settle(draw, *base, wanted / base->at[any_row(draw)], NULL);
    } else {
        *result = (PartValue){base->group, base->degree * exponent->at[0], {0}};
        return true;
    }
    return false;
}

static bool combine(Draw *draw, const Part *part, PartValue *arguments, PartValue *result) {
    PartValue *a = &arguments[0], *b = &arguments[1];
    const Op op = part->op;
    if (weighs_two_sides(op)) {
        return combine_sides(draw, part, a, b, result);
    }
    if (op == OP_POWER || op == OP_WHOLE_POWER) {
        return combine_power(draw, a, b, result);
    }
    if (needs_pure_number(op)) {
        settle_argument(draw, *a, op);
        return false;
    }
    if (op == OP_LOG || op == OP_LOG10) {
        settle_near(draw, *a, 1, 10);
        return false;
    }
    if (op == OP_MULTIPLY || op == OP_DIVIDE) {
        result->group = a->group == KNOWN || b->group == KNOWN || a->group == b->group
                            ? MAX(a->group, b->group)
                            : WAITING;
        result->degree = a->degree + (op == OP_DIVIDE ? -b->degree : b->degree);
    } else {
        result->group = op == OP_IF ? WAITING : a->group;
        result->degree = a->degree * (op == OP_SQUARE ? 2 : op == OP_SQRT ? 0.5 : op != OP_SIGN);
    }
    return true;
}

static PartValue leaf_value(const Draw *draw, const Part *part) {
    const size_t count = draw->guesser->parameter_count;
    const bool is_parameter = part->op == OP_VARIABLE && part->symbol < count;
    PartValue value =
        is_parameter ? draw->parameters[part->symbol] : (PartValue){KNOWN, 0, {part->number}};
    for (size_t row = 0; row < GUESS_ROWS; row++) {
        value.at[row] = is_parameter || part->op == OP_NUMBER
                            ? value.at[0]
                            : draw->rows->inputs[(part->symbol - count) * GUESS_ROWS + row];
    }
    return value;
}

// False if it settled a group, after which the parts before it are out of date.
static bool evaluate(Draw *draw, const Part *part, PartValue *result) {
    const size_t arity = operations[part->op].arity;
    PartValue arguments[MOST_ARGUMENTS] = {0};
    bool is_free = false, waits = false;
    for (size_t k = 0; k < arity; k++) {
        arguments[k] = draw->parts[part->arguments[k]];
        is_free |= arguments[k].group >= 0;
        waits |= arguments[k].group == WAITING;
    }
    PartValue value =
        arity ? (PartValue){.group = waits ? WAITING : KNOWN} : leaf_value(draw, part);
    if (is_free && !waits && !combine(draw, part, arguments, &value)) {
        return false;
    }
    if (arity && value.group != WAITING) {
        machine_apply_each(part->op,
                           (const double *[]){arguments[0].at, arguments[1].at, arguments[2].at},
                           GUESS_ROWS, value.at);
    }
    value.group = value.group >= 0 && value.degree == 0 ? WAITING : value.group;
    *result = value;
    return true;
}

// Settles one group, or joins two. `spare` is a parameter that is not known yet.
static void decide_one(Draw *draw, const PartValue *spare) {
    const Guesser *guesser = draw->guesser;
    for (size_t i = 0; i < guesser->part_count; i++) {
        if (draw->parts[i].group != KNOWN && !evaluate(draw, &guesser->parts[i], &draw->parts[i])) {
            return;
        }
    }
    const PartValue *prediction = &draw->parts[guesser->part_count - 1];
    if (prediction->group >= 0) {
        settle_as_output(draw, *prediction);
    } else {
        settle(draw, *spare, usual_sign(draw) * between(draw, 0.01, 100), NULL);
    }
}

void guesser_draw(const Guesser *guesser, const GuessRows *rows, uint64_t *random, double *values) {
    const size_t count = guesser->parameter_count;
    g_autofree PartValue *all = g_new(PartValue, count + guesser->part_count);
    Draw draw = {guesser, rows, random, all, all + count};
    for (size_t j = 0; j < count; j++) {
        all[j] =
            isnan(values[j]) ? (PartValue){(int)j, 1, {1}} : (PartValue){KNOWN, 0, {values[j]}};
    }
    for (size_t i = 0; i < guesser->part_count; i++) {
        draw.parts[i].group = WAITING;
    }
    const size_t first = random_below(random, (uint32_t)count);
    for (size_t i = 0; i < count; i++) {
        const size_t j = (first + i) % count;
        while (all[j].group != KNOWN) {
            decide_one(&draw, &all[j]);
        }
        values[j] = all[j].at[0];
    }
}
