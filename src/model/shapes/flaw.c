// Says why points fix no shape, and which way to turn the sensor. Whether they do is for
// shape_doubt alone: the tests here only choose the words.
#include "base/number.h"
#include "model/shapes/shape_parts.h"

// Of a cloud's next dimension.
static const double THIN = 0.15;
// The spread of a sphere through a formless cloud is above a third.
static const double FORMLESS = 0.25;
// The mean direction of a hemisphere has length 0.5.
static const double ONE_SIDED = 0.45;
// An open shape is named only if it stands out from this many times the noise, and a round one
// leaves as many times its squared residuals.
static const double OPEN_MARGIN = 4;

typedef struct {
    const Cloud *cloud;
    const CloudFit *fit;
    const char *const *names;
    const char *shape;
    int axes;
    CloudFit round;                     // the circle or sphere through the points
    double deviations[SHAPE_MOST_AXES]; // along the cloud's own directions, the least first
    double thinnest[SHAPE_MOST_AXES];
} Case;

static const char *article(const char *noun) {
    return *noun == 'e' || *noun == 'a' ? "an" : "a";
}

static void measure_cloud(Case *c) {
    const int axes = c->axes;
    const double *sums = c->fit->sums;
    double covariance[SHAPE_MATRIX] = {0}, vectors[SHAPE_MATRIX] = {0};
    for (int n = 0; n < axes * axes; n++) {
        covariance[n] = shape_moment(sums, n / axes + 1, n % axes + 1) / sums[0];
    }
    shape_diagonalise(axes, covariance, vectors);
    for (int rank = 0; rank < axes; rank++) {
        int least = 0;
        for (int k = 1; k < axes; k++) {
            least = covariance[k * axes + k] < covariance[least * axes + least] ? k : least;
        }
        c->deviations[rank] = sqrt(fmax(covariance[least * axes + least], 0));
        covariance[least * axes + least] = INFINITY;
        for (int i = 0; rank == 0 && i < axes; i++) {
            c->thinnest[i] = vectors[least * axes + i];
        }
    }
}

// "x reads high and z low", for the axes that make up most of a direction.
static char *readings_towards(const Case *c, const double *direction) {
    double largest = 0;
    for (int i = 0; i < c->axes; i++) {
        largest = fmax(largest, fabs(direction[i]));
    }
    GString *text = g_string_new(NULL);
    for (int i = 0; i < c->axes; i++) {
        if (fabs(direction[i]) >= largest / 2) {
            g_string_append_printf(text, "%s%s %s%s", text->len ? " and " : "", c->names[i],
                                   text->len ? "" : "reads ", direction[i] > 0 ? "high" : "low");
        }
    }
    return g_string_free(text, FALSE);
}

static char *too_few(const Case *c) {
    const size_t rows = c->fit->extent.rows;
    return rows >= (size_t)c->fit->terms
               ? NULL
               : g_strdup_printf("too few points: %s %s takes at least %d, and there %s %zu; "
                                 "record more, with the sensor turned every way",
                                 article(c->shape), c->shape, c->fit->terms,
                                 rows == 1 ? "is" : "are", rows);
}

static char *dead_axis(const Case *c) {
    const CloudExtent *extent = &c->fit->extent;
    int dead = 0, count = 0;
    for (int i = c->axes - 1; i >= 0; i--) {
        if (extent->low[i] == extent->high[i]) {
            dead = i;
            count++;
        }
    }
    if (count == c->axes) {
        return g_strdup("every point is the same, so the sensor is dead or was never turned; "
                        "turn it every way while it records");
    }
    return count == 0 ? NULL
                      : g_strdup_printf("a dead axis: %s is always %s; turn the sensor so that %s "
                                        "points along the field, and if it stays so, replace it",
                                        c->names[dead], number_brief(extent->low[dead], 6).text,
                                        c->names[dead]);
}

// A small patch is thin too, but it curves: its depth explains more than the fit leaves over.
static bool is_curved(const Case *c) {
    const CloudFit *round = &c->round;
    if (!round->is_closed) {
        return false;
    }
    double height = 0;
    for (int i = 0; i < c->axes; i++) {
        height += round->calibration.offset[i] * c->thinnest[i];
    }
    const double radius = round->calibration.radius;
    return fabs(height) * c->deviations[0] > radius * radius * round->errors.rms;
}

static char *flat(const Case *c) {
    if (c->deviations[0] > THIN * c->deviations[1] || is_curved(c)) {
        return NULL;
    }
    g_autofree char *readings = readings_towards(c, c->thinnest);
    return g_strdup_printf("the points lie %s; tilt the sensor so that %s, then the opposite way",
                           c->axes == 2 ? "on one line" : "in one plane", readings);
}

static double residual_variance(const CloudFit *fit) {
    const double rows = (double)fit->extent.rows;
    return fmax(fit->factor[DIAGONAL(fit->terms)], 0) / fit->sums[0] * rows / (rows - fit->terms);
}

static char *open_shape(const Case *c) {
    const CloudFit *fit = c->fit;
    const double noise = OPEN_MARGIN * residual_variance(fit);
    double factor[SHAPE_SUMS] = {0};
    if (fit->is_closed || !(residual_variance(&c->round) > noise) ||
        !shape_factor_less_noise(c->axes, fit->terms, fit->coefficients, fit->sums, noise,
                                 factor)) {
        return NULL;
    }
    return g_strdup_printf("not %s %s: the points lie on a %s; check the columns, and turn the "
                           "sensor every way in a steady field, away from iron",
                           article(c->shape), c->shape, c->axes == 2 ? "hyperbola" : "hyperboloid");
}

static char *too_simple(const Case *c) {
    const int most = c->axes == 2 ? 5 : SHAPE_MOST_TERMS;
    if (c->fit->terms == most) {
        return NULL;
    }
    CloudFit richer;
    cloud_fit(c->cloud, most, &richer, NULL);
    return !cloud_fit_is_sound(&richer)
               ? NULL
               : g_strdup_printf("not %s %s: the points are stretched; fit `%s(%s, %s%s%s)`",
                                 article(c->shape), c->shape, shape_name_of(c->axes, most),
                                 c->names[0], c->names[1], c->axes == 2 ? "" : ", ",
                                 c->axes == 2 ? "" : c->names[2]);
}

static char *formless(const Case *c) {
    return c->round.is_closed && c->round.errors.rms < FORMLESS
               ? NULL
               : g_strdup_printf("not %s %s: the points fill a cloud; turn the sensor every way "
                                 "while it records, in a steady field",
                                 article(c->shape), c->shape);
}

// Of the axes and their diagonals, the direction that is farthest from every point.
static void find_gap(const Case *c, double *gap) {
    enum { DIRECTIONS = 27, MOST_ROWS = 2000 };
    double least = INFINITY;
    for (int n = 0; n < (c->axes == 2 ? 9 : DIRECTIONS); n++) {
        const int steps[SHAPE_MOST_AXES] = {n % 3 - 1, n / 3 % 3 - 1, c->axes == 2 ? 0 : n / 9 - 1};
        const double length = sqrt(steps[0] * steps[0] + steps[1] * steps[1] + steps[2] * steps[2]);
        double nearest = -1;
        for (size_t row = 0; row < c->cloud->count; row += c->cloud->count / MOST_ROWS + 1) {
            double point[SHAPE_MOST_AXES] = {0};
            const double size = cloud_fit_correct(&c->round, c->cloud, row, point);
            const double along = point[0] * steps[0] + point[1] * steps[1] + point[2] * steps[2];
            nearest = fmax(nearest, along / (size * length));
        }
        if (length > 0 && nearest < least) {
            least = nearest;
            for (int i = 0; i < c->axes; i++) {
                gap[i] = steps[i];
            }
        }
    }
}

// The origin is the points' mean, so the offset points away from them.
static char *too_little(const Case *c) {
    const Calibration *round = &c->round.calibration;
    double squares = 0, gap[SHAPE_MOST_AXES] = {0};
    for (int i = 0; i < c->axes; i++) {
        squares += round->offset[i] * round->offset[i];
    }
    const bool is_one_sided = sqrt(squares) > ONE_SIDED * round->radius;
    if (!is_one_sided) {
        find_gap(c, gap);
    }
    g_autofree char *readings = readings_towards(c, is_one_sided ? round->offset : gap);
    return g_strdup_printf("too little of the %s: the points %s; turn the sensor so that %s, and "
                           "record more",
                           c->shape,
                           is_one_sided ? "cover too small a patch"
                                        : "leave gaps that are too wide for their noise",
                           readings);
}

char *shape_describe_flaw(const Cloud *cloud, const CloudFit *fit, const char *const *names) {
    static char *(*const causes[])(const Case *) = {too_few,    dead_axis, too_simple, flat,
                                                    open_shape, formless,  too_little};
    Case c = {cloud, fit, names, shape_name_of(fit->axes, fit->terms), .axes = fit->axes};
    cloud_fit(cloud, fit->axes + 1, &c.round, NULL);
    measure_cloud(&c);
    char *text = NULL;
    for (size_t k = 0; !text; k++) {
        text = causes[k](&c);
    }
    return text;
}
