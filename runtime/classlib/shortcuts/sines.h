// Math.sin and Math.cos of everyday angles, by a table and without a branch.
#pragma once

namespace tamp {

enum class Wave { Sine, Cosine };

// Within 0.51 ulp. It needs FMA, and gives NaN for a huge angle or one very near a zero of the wave.
double quick_wave(Wave wave, double angle);

}  // namespace tamp
