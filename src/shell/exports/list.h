// Everything that `export` writes. Whoever includes this defines EXPORT.
EXPORT(trace)
EXPORT(params)
EXPORT(predictions)
EXPORT(fits)
EXPORT(tune)
EXPORT(survey)
EXPORT(picture)
EXPORT(c)
