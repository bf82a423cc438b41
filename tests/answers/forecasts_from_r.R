# R's forecasts and backtests on the bundled data. From the project's root:
#
#     Rscript tests/answers/forecasts_from_r.R > tests/answers/forecasts_from_r.json
#
# Needs the package jsonlite.

macro <- read.csv(Sys.glob("pyreg/*/examples/macrodata.csv"))

# arima() forecasts the level of a differenced series. It is given lm's coefficients and sigma.
in_levels <- function(y, lags, span) {
  changes <- embed(diff(y, span), lags + 1)
  fit <- lm(changes[, 1] ~ changes[, -1])
  slopes <- coef(fit)[-1]
  drift <- coef(fit)[1] / (1 - sum(slopes)) / span
  model <- arima(y - drift * seq_along(y), c(lags, 0, 0), list(order = c(0, 1, 0), period = span),
                 fixed = slopes, transform.pars = FALSE)
  ahead <- predict(model, 6)
  centre <- as.numeric(ahead$pred) + drift * (length(y) + 1:6)
  margin <- qt(0.975, fit$df.residual) * sigma(fit) * as.numeric(ahead$se) / sqrt(model$sigma2)
  list(in_levels = centre, interval_in_levels = c(rbind(centre - margin, centre + margin)))
}

rows <- with(macro, data.frame(year = year[-1], pop = pop[-1], infl = infl[-1],
                               infl1 = head(infl, -1), unemp1 = head(unemp, -1)))
refitted <- function(w) {
  chosen <- which(rows$year >= 2005)
  predicted <- sapply(chosen, function(t) {
    before <- cbind(rows, w = w)[seq_len(t - 1), ]
    unname(predict(lm(infl ~ infl1 + unemp1, before, weights = w), rows[t, ]))
  })
  list(predicted = predicted, rmse = sqrt(mean((rows$infl[chosen] - predicted)^2)))
}

adl <- "infl ~ lag(infl) + lag(unemp)"
cases <- list(
  list(formula = "diff(unemp) ~ lag(diff(unemp), 1:2)", expected = in_levels(macro$unemp, 2, 1)),
  list(formula = "I(100 * diff(log(realgdp), 4)) ~ lag(diff(log(realgdp), 4))",
       expected = lapply(in_levels(log(macro$realgdp), 1, 4), exp)),
  list(formula = adl, rows = "year >= 2005", expected = refitted(1)),
  list(formula = adl, rows = "year >= 2005", weights = "pop", expected = refitted(rows$pop))
)
cat(jsonlite::toJSON(cases, auto_unbox = TRUE, digits = I(13), pretty = TRUE), "\n", sep = "")
