// Beside its colour, the main pass writes a note for each pixel, which the feedback pass reads:
// the page that it wants (x and z within the window, and level + 1; 0 for none), and one of these verdicts.
const uint SKY = 0, SHARP = 1, BLURRED = 2;
