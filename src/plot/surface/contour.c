#include "plot/surface/contour.h"

void contour_square(Pen *pen, const Point corners[4], const double values[4], double level) {
    int crossings = 0;
    for (int side = 0; side < 4; side++) {
        const int next = (side + 1) % 4;
        if ((values[side] < level) != (values[next] < level)) {
            const double share = (level - values[side]) / (values[next] - values[side]);
            if (crossings++ % 2 == 0) {
                pen_lift(pen);
            }
            pen_to(pen, (Point){corners[side].x + share * (corners[next].x - corners[side].x),
                                corners[side].y + share * (corners[next].y - corners[side].y)});
        }
    }
}
