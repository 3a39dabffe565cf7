//! Rules, evaluation and search of the damka game engine.
