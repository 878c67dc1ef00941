/* ---- Measures ---- */
