/* Kernelscope taps */
#ifndef VERSION1_EXPORT_TAPS_H
#define VERSION1_EXPORT_TAPS_H

#define VERSION1_EXPORT_SAMPLE_RATE 44100
#define VERSION1_EXPORT_BANDS 2

/* <8.03 kHz, with a delay of 1 samples */
#define VERSION1_EXPORT_LENGTH_1 3
static const double version1_export_taps_1[VERSION1_EXPORT_LENGTH_1] = {
    2.5000000000000000e-01,
    5.0000000000000000e-01,
    2.5000000000000000e-01,
};

/* >10.9 kHz, with a delay of 0 samples */
#define VERSION1_EXPORT_LENGTH_2 2
static const double version1_export_taps_2[VERSION1_EXPORT_LENGTH_2] = {
    5.0000000000000000e-01,
    -3.7500000000000000e-01,
};

#endif
