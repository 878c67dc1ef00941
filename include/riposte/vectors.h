/* ---- Word vectors ---- */
