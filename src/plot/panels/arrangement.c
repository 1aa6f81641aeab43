#include "plot/panels/arrangement.h"

enum { NARROWEST_PAIR = 64, WIDE = 110, VERY_WIDE = 160, LOWEST_STACKED = 5 };

static void add(Arrangement *arrangement, PanelKind kind) {
    arrangement->kinds[arrangement->count++] = kind;
    arrangement->has_standings |= kind == PANEL_RACE;
}

static void choose_panels(Arrangement *arrangement, const Scene *scene, Rect whole) {
    const View *view = &scene->view;
    const bool fits_alone =
        view->featured == VIEW_UNSET && view->panel_count == 1 && view->panels[0] == PANEL_FITS;
    if (view->featured == PANEL_FITS || fits_alone) {
        add(arrangement, PANEL_FITS);
        if (scene->fits && fits_headline(scene->fits) && whole.width >= NARROWEST_PAIR) {
            add(arrangement, PANEL_SETS);
        }
        arrangement->only_fits = scene->fits != NULL;
    } else if (view->featured != VIEW_UNSET) {
        add(arrangement, (PanelKind)view->featured);
        if (scene->problem && whole.width >= (view->featured == PANEL_TUNE ? WIDE : VERY_WIDE)) {
            add(arrangement, PANEL_SURFACE);
            add(arrangement, PANEL_LOSS);
        }
    } else if (view->panel_count == 1 && view->panels[0] == PANEL_STEP &&
               whole.width >= NARROWEST_PAIR) {
        add(arrangement, PANEL_SURFACE);
        add(arrangement, PANEL_STEP);
    } else if (view->panel_count > 0) {
        for (int i = 0; i < view->panel_count; i++) {
            add(arrangement, view->panels[i]);
        }
    } else if (scene->problem) {
        add(arrangement, PANEL_SURFACE);
        if (whole.width >= NARROWEST_PAIR) {
            add(arrangement, PANEL_LOSS);
            add(arrangement, scene->race                    ? PANEL_RACE
                             : scene->problem->task.surface ? PANEL_PARAMS
                                                            : PANEL_FIT);
        }
    }
}

// The standings take just the rows that they need, and the other panels share the rest.
static void stack(Arrangement *arrangement, int first, int count, Rect area, int racers) {
    int fixed = 0;
    for (int i = first; count > 1 && i < first + count; i++) {
        if (arrangement->kinds[i] == PANEL_RACE) {
            fixed = CLAMP(area.height - (count - 1) * (LOWEST_STACKED + 2), racers + 2, racers + 3);
            fixed =
                MIN(fixed, MAX(area.height - (count - 1) * LOWEST_STACKED, area.height / count));
        }
    }
    int sharing = count - (fixed > 0), shared = area.height - fixed;
    for (int i = first; i < first + count; i++) {
        int height = fixed;
        if (!fixed || arrangement->kinds[i] != PANEL_RACE) {
            height = (shared + sharing - 1) / MAX(sharing, 1);
            shared -= height;
            sharing--;
        }
        arrangement->frames[i] = (Rect){area.x, area.y, area.width, height};
        area.y += height;
    }
}

static bool is_large(PanelKind kind) {
    return kind == PANEL_SURFACE || kind == PANEL_3D || kind == PANEL_TUNE ||
           kind == PANEL_SURVEY || kind == PANEL_FITS;
}

// How much of the width goes to a large first panel.
static int leading_percent(const Arrangement *arrangement, Rect area) {
    if (arrangement->count == 1) {
        return 100;
    }
    if (arrangement->kinds[0] == PANEL_TUNE) {
        return 62;
    }
    if (arrangement->kinds[1] == PANEL_STEP) {
        return area.width < WIDE ? 42 : 50;
    }
    return arrangement->count == 2 && is_large(arrangement->kinds[1]) ? 50
           : area.width < WIDE                                        ? 54
                                                                      : 56;
}

// Up to three panels have the first on the left and the rest beside it. More make a grid.
static void place_panels(Arrangement *arrangement, Rect area, int racers) {
    const int count = arrangement->count;
    const bool led =
        is_large(arrangement->kinds[0]) && (count <= 3 || (count == 4 && area.height >= 27));
    const int columns = count == 1 ? 1 : count <= 4 || area.width < WIDE ? 2 : 3;
    int first = 0;
    for (int column = 0; column < columns; column++) {
        const int left = columns - column;
        const int stacked = column == 0 && led ? 1 : (count - first) / left;
        const int width = column == 0 && led ? area.width * leading_percent(arrangement, area) / 100
                                             : area.width / left;
        stack(arrangement, first, stacked, (Rect){area.x, area.y, width, area.height}, racers);
        first += stacked;
        area.x += width;
        area.width -= width;
    }
}

Arrangement arrangement_of(const Scene *scene, Rect whole) {
    Arrangement arrangement = {.title = {0, 0, whole.width, 1}};
    choose_panels(&arrangement, scene, whole);
    const bool brief = whole.height < 12 ||
                       (scene->race && (arrangement.has_standings || whole.width >= VERY_WIDE));
    const bool unrelated =
        arrangement.only_fits || (scene->view.featured == PANEL_SURVEY && arrangement.count == 1);
    const bool crowded = scene->race && arrangement.has_standings && whole.height < 20;
    const int status_rows = !scene->problem || unrelated || crowded ? 0 : brief ? 1 : 2;
    arrangement.status = (Rect){0, whole.height - status_rows, whole.width, status_rows};
    if (arrangement.count > 0) {
        place_panels(&arrangement, (Rect){0, 1, whole.width, whole.height - 1 - status_rows},
                     (int)scene->track_count);
    }
    return arrangement;
}
