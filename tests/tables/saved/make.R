# Makes the files of R in this folder: Rscript make.R
d <- data.frame(
  y = c(1, 3, 2, 7, 5, 9),
  x = c(2L, 5L, 4L, 8L, NA, 11L),
  down = 6:1,
  rating = factor(c("high", "low", "N/A", "low", NA, "high"), c("low", "N/A", "high", "unused")),
  flag = c(TRUE, FALSE, NA, TRUE, FALSE, TRUE),
  land = c("Namibia", "NA", NA, "Zürich", "n/a", "Namibia"),
  code = as.character(c(1L, NA, 3L, 4L, 5L, 6L)),
  day = as.Date("1969-12-30") + c(0:4, NA),
  moment = as.POSIXct("2024-01-01 00:30", tz = "Europe/Berlin") + 3600 * 0:5,
  row.names = letters[1:6]
)
d$scaled <- scale(d$y, 1, 2)
d$pair <- cbind(1:6, 1:6)
saveRDS(d, "frame.rds")
save(d, file = "bzip2.rda", compress = "bzip2", version = 2)
tibble <- structure(
  list(y = c(a = 1, b = 2, c = 4), x = c(0, 1, 2), z = 1:3, z = 3:1),
  class = c("tbl_df", "tbl", "data.frame"), row.names = c(NA, -3L)
)
square <- function(x) x^2
save(d, tibble, square, file = "several.RData", compress = "xz")
saveRDS(ts(1:8), "series.rds")
saveRDS(structure(list(x = 1:2e9), class = "data.frame", row.names = c(NA, -2e9L)), "huge.rds")
