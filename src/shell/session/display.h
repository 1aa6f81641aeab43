// Scenes of a session, for the screen and for pictures. A scene has only the runs that have been
// made: call racers_prepare before session_scene to draw them all. Private to src/shell.
#pragma once

#include "shell/session/state.h"

// True if there is a screen, and a frame's time has passed since it was given a scene.
bool display_is_due(const Session *session);

// Gives the screen a scene, if one is due. A long command calls this to show how it is going.
void display_refresh(Session *session);
