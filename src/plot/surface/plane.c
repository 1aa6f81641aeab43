#include "plot/surface/plane.h"

#include "base/number.h"

#include <gsl/gsl_cblas.h>
#include <string.h>

enum { SAMPLES_SEARCHED = 48 };

Plane plane_copy(const Plane *plane) {
    const size_t dimension = plane->problem->dimension;
    Plane copy = *plane;
    copy.problem = problem_ref(plane->problem);
    copy.origin = g_memdup2(plane->origin, 3 * dimension * sizeof(double));
    copy.across = copy.origin + dimension;
    copy.up = copy.across + dimension;
    return copy;
}

void plane_clear(Plane *plane) {
    g_clear_pointer(&plane->problem, problem_unref);
    g_clear_pointer(&plane->origin, g_free);
}

static Plane plane_new(Problem *problem) {
    double *vectors = g_new0(double, 3 * problem->dimension);
    return (Plane){.problem = problem_ref(problem),
                   .origin = vectors,
                   .across = vectors + problem->dimension,
                   .up = vectors + 2 * problem->dimension,
                   .axes = {VIEW_UNSET, VIEW_UNSET}};
}

Point plane_project(const Plane *plane, const double *theta) {
    Point point = {0, 0};
    for (size_t i = 0; i < plane->problem->dimension; i++) {
        point.x += (theta[i] - plane->origin[i]) * plane->across[i];
        point.y += (theta[i] - plane->origin[i]) * plane->up[i];
    }
    return point;
}

Point plane_project_direction(const Plane *plane, const double *change) {
    const int dimension = (int)plane->problem->dimension;
    return (Point){cblas_ddot(dimension, change, 1, plane->across, 1),
                   cblas_ddot(dimension, change, 1, plane->up, 1)};
}

void plane_theta(const Plane *plane, Point at, double *theta) {
    for (size_t i = 0; i < plane->problem->dimension; i++) {
        theta[i] = plane->origin[i] + at.x * plane->across[i] + at.y * plane->up[i];
    }
}

static int coordinate_of(const Problem *problem, int coefficient) {
    for (size_t i = 0; i < problem->dimension; i++) {
        if ((int)problem->coefficient_of[i] == coefficient) {
            return (int)i;
        }
    }
    return VIEW_UNSET;
}

static void choose_axes(Plane *plane, const View *view) {
    const Problem *problem = plane->problem;
    const int across = coordinate_of(problem, view->plane[0]);
    const int up = coordinate_of(problem, view->plane[1]);
    if (across != VIEW_UNSET && up != VIEW_UNSET) {
        plane->axes[0] = across;
        plane->axes[1] = up;
    } else if (problem->dimension <= 2) {
        plane->axes[0] = 0;
        plane->axes[1] = (int)problem->dimension - 1;
    }
}

static void lay_along_axes(Plane *plane) {
    plane->origin[plane->axes[0]] = plane->origin[plane->axes[1]] = 0;
    plane->across[plane->axes[0]] = 1;
    plane->up[plane->axes[1]] = plane->axes[0] != plane->axes[1];
}

// What is left of the way from the origin to `theta` without its part across. Returns its length.
static double departure(const Plane *plane, const double *theta, double *rest) {
    const double across = plane_project(plane, theta).x;
    double square = 0;
    for (size_t i = 0; i < plane->problem->dimension; i++) {
        rest[i] = theta[i] - plane->origin[i] - across * plane->across[i];
        square += rest[i] * rest[i];
    }
    return sqrt(square);
}

// Sets `direction` towards the point of the paths that departs most, and returns how far that is.
// `shown` becomes the furthest that the paths reach across and up in `old`.
static double widest_departure(const Plane *plane, const Scene *scene, double *direction,
                               const Plane *old, Point *shown) {
    const size_t dimension = plane->problem->dimension;
    g_autofree double *rest = g_new(double, dimension);
    double widest = 0;
    for (const Track *track = scene->tracks; track < scene->tracks + scene->track_count; track++) {
        const size_t stride = track->whole_count / SAMPLES_SEARCHED + 1;
        for (size_t i = 0; i < track->whole_count; i += MIN(i / 4 + 1, stride)) {
            if (sample_is_astray(track, i)) {
                continue;
            }
            const double distance = departure(plane, track_theta(track, i), rest);
            if (distance > widest) {
                widest = distance;
                memcpy(direction, rest, dimension * sizeof *rest);
            }
            const Point at = plane_project(old, track_theta(track, i));
            *shown = (Point){MAX(shown->x, fabs(at.x)), MAX(shown->y, fabs(at.y))};
        }
    }
    return widest;
}

// Makes a direction of length 1. One that is too short to trust becomes the coordinate that lies
// least along `across`.
static void set_direction(Plane *plane, double *target, double *direction, double least) {
    const int dimension = (int)plane->problem->dimension;
    if (!(cblas_dnrm2(dimension, direction, 1) > least)) {
        int freest = 0;
        for (int i = 1; i < dimension; i++) {
            freest = fabs(plane->across[i]) < fabs(plane->across[freest]) ? i : freest;
        }
        for (int i = 0; i < dimension; i++) {
            direction[i] = (i == freest) - plane->across[freest] * plane->across[i];
        }
    }
    const double length = cblas_dnrm2(dimension, direction, 1);
    for (int i = 0; i < dimension; i++) {
        target[i] = direction[i] / length;
    }
}

// Across runs from the start to the optimum, and up to where the path strays furthest from that
// line. True if this shows much more of the path than `old` does.
static bool lay_along_path(Plane *plane, const Scene *scene, const Plane *old) {
    const int dimension = (int)plane->problem->dimension;
    g_autofree double *direction = g_new0(double, (size_t)dimension);
    Point shown = {0, 0};
    double reach = departure(plane, scene->tracks[0].thetas, direction);
    if (reach > 0) {
        cblas_dscal(dimension, -1, direction, 1);
    } else {
        reach = widest_departure(plane, scene, direction, old, &shown);
    }
    set_direction(plane, plane->across, direction, 0);
    memset(direction, 0, (size_t)dimension * sizeof *direction);
    const double width = widest_departure(plane, scene, direction, old, &shown);
    const bool flipped = cblas_ddot(dimension, direction, 1, old->up, 1) < 0;
    cblas_dscal(dimension, flipped ? -1 : 1, direction, 1);
    set_direction(plane, plane->up, direction, 1e-6 * reach);
    const bool turned = cblas_ddot(dimension, plane->across, 1, old->across, 1) < 0.999;
    const bool anchored = problem_optimum(plane->problem) != NULL;
    return (anchored ? turned : reach > 1.5 * shown.x) || width > MAX(2.5 * shown.y, 0.02 * reach);
}

bool plane_follow(Plane *plane, const Scene *scene) {
    Problem *problem = scene->problem;
    const size_t size = problem->dimension * sizeof(double);
    Plane next = plane_new(problem);
    memcpy(next.origin,
           problem_optimum(problem) ? problem_optimum(problem) : scene->tracks[0].thetas, size);
    choose_axes(&next, &scene->view);
    const bool known = plane->problem == problem && plane->axes[0] == next.axes[0] &&
                       plane->axes[1] == next.axes[1];
    bool moves = !known;
    if (next.axes[0] != VIEW_UNSET) {
        lay_along_axes(&next);
    } else {
        moves |= lay_along_path(&next, scene, known ? plane : &next);
    }
    if (moves || memcmp(next.origin, plane->origin, size) != 0) {
        plane_clear(plane);
        *plane = next;
        return true;
    }
    plane_clear(&next);
    return false;
}

// A coordinate's name, or that of the coordinate that counts most in a direction.
static const char *direction_name(const Plane *plane, const double *direction) {
    const Problem *problem = plane->problem;
    const size_t main = cblas_idamax((int)problem->dimension, direction, 1);
    return problem_label(problem, problem->coefficient_of[main]);
}

bool plane_is_scaled(const Problem *problem) {
    return !problem->task.surface && problem->options.scale != SCALE_NONE;
}

char *plane_description(const Plane *plane) {
    const Problem *problem = plane->problem;
    const bool scaled = plane_is_scaled(problem);
    const char *across = direction_name(plane, plane->across);
    if (plane->axes[0] == VIEW_UNSET) {
        return g_strdup_printf("path's main directions · mostly %s →  %s ↑", across,
                               direction_name(plane, plane->up));
    }
    if (problem->dimension == 1) {
        return g_strdup_printf("%s%s →", scaled ? "scaled " : "", across);
    }
    return g_strdup_printf("%s%s →  %s ↑", scaled ? "scaled " : "", across,
                           direction_name(plane, plane->up));
}

size_t plane_minima(const Plane *plane, Point minima[MOST_MINIMA]) {
    const Problem *problem = plane->problem;
    const Surface *surface = problem->task.surface;
    size_t count = 0;
    for (size_t i = 0; surface && i < surface->kind->minimum_count; i++) {
        if (bounds_contain(&problem->bounds, surface->kind->minima[i])) {
            minima[count++] = plane_project(plane, surface->kind->minima[i]);
        }
    }
    if (count > 0) {
        return count;
    }
    if (problem_optimum(problem)) {
        minima[0] = plane_project(plane, problem_optimum(problem));
    }
    return problem_optimum(problem) != NULL;
}

char *plane_start_command(const Plane *plane, Point on_plane) {
    const Problem *problem = plane->problem;
    g_autofree double *theta = g_new(double, problem->dimension);
    g_autofree double *coefficients = g_new(double, problem->coefficient_count);
    plane_theta(plane, on_plane, theta);
    problem_to_coefficients(problem, theta, coefficients);
    GString *command = g_string_new("start");
    for (size_t i = 0; i < problem->coefficient_count; i++) {
        // Scaled terms can cancel one another, and then every digit counts.
        const NumberText value = problem->task.surface ? number_brief(coefficients[i], 4)
                                                       : number_brief(coefficients[i], 12);
        const char *name = problem->names[i];
        g_autofree char *word = strpbrk(name, " ;#'\"`\\") ? g_shell_quote(name) : g_strdup(name);
        g_string_append_printf(command, " %s=%s", word, value.text);
    }
    return g_string_free(command, FALSE);
}
