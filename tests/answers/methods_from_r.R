# R's answers for instruments, GLS and unit roots on the bundled data. From the project's root:
#
#     Rscript tests/answers/methods_from_r.R > tests/answers/methods_from_r.json
#
# Needs the packages AER, plm, sandwich and jsonlite.

suppressPackageStartupMessages({
  library(AER)
  library(plm)
})

bundled <- function(name) read.csv(Sys.glob(sprintf("pyreg/*/examples/%s.csv", name)))
grunfeld <- bundled("grunfeld")
macrodata <- bundled("macrodata")

cases <- list()
record <- function(name, call, data, formula, options, expected) {
  cases[[name]] <<- list(
    call = call, data = data, formula = formula, options = options,
    expected = lapply(expected, function(values) I(unname(as.numeric(values))))
  )
}
none <- setNames(list(), character())
estimates <- function(fit, V = vcov(fit)) list(coef = coef(fit), se = sqrt(diag(V)))

# Instruments --------------------------------------------------------------------------------

two_stages <- function(fit, ...) {
  tests <- summary(fit, diagnostics = TRUE, ...)$diagnostics[, "statistic"]
  list(first_stage_f = tests[1], wu_hausman = tests[2])
}
formula <- "realcons ~ unemp + [realdpi ~ realgovt + m1]"
model <- realcons ~ unemp + realdpi | unemp + realgovt + m1
fit <- ivreg(model, data = macrodata)
record("iv", "iv", "macrodata", formula, none, c(estimates(fit), two_stages(fit), list(
  r2 = summary(fit)$r.squared, sigma = fit$sigma, f = summary(fit)$waldtest[1],
  sargan = summary(fit, diagnostics = TRUE)$diagnostics["Sargan", "statistic"],
  residuals = residuals(fit)[1:3], predict = predict(fit, macrodata[1:3, ])
)))
hc1 <- function(fit) vcovHC(fit, type = "HC1")
record("iv, HC1", "iv", "macrodata", formula, list(cov = "HC1"),
       c(estimates(fit, hc1(fit)), two_stages(fit, vcov. = hc1)))
record("iv, HAC", "iv", "macrodata", formula, list(cov = "HAC", lags = 4),
       estimates(fit, NeweyWest(fit, lag = 4, prewhite = FALSE)))
record("iv, clustered", "iv", "macrodata", formula, list(cluster = "year"),
       estimates(fit, vcovCL(fit, cluster = macrodata$year, type = "HC1")))
fit <- ivreg(model, data = macrodata, weights = pop)
record("iv, weighted", "iv", "macrodata", formula, list(weights = "pop"), estimates(fit))

fit <- ivreg(invest ~ value + firm + factor(year) | capital + firm + factor(year), data = grunfeld)
record("iv, two-way effects", "iv", "grunfeld", "invest ~ [value ~ capital]",
       list(absorb = c("firm", "year")), c(lapply(estimates(fit), `[`, 2), two_stages(fit)))

# Random effects -----------------------------------------------------------------------------

panel <- function(rows, model = invest ~ value + capital) {
  random <- plm(model, rows, index = c("firm", "year"), model = "random")
  fixed <- plm(model, rows, index = c("firm", "year"), model = "within")
  variances <- ercomp(random)$sigma2
  c(estimates(random), list(
    sigma = sqrt(variances["idios"]), sigma_effects = sqrt(variances["id"]),
    hausman = phtest(fixed, random)$statistic
  ))
}
formula <- "invest ~ value + capital"
fit <- plm(invest ~ value + capital, grunfeld, index = c("firm", "year"), model = "random")
record("random effects", "random_effects", "grunfeld", formula, list(entity = "firm"),
       c(panel(grunfeld), list(theta = ercomp(fit)$theta, r2 = r.squared(fit))))
record("random effects, clustered", "random_effects", "grunfeld", formula,
       list(entity = "firm", cluster = "firm"), estimates(fit, vcovHC(fit, type = "sss")))
record("random effects, unbalanced", "random_effects", "grunfeld", formula,
       list(entity = "firm", where = "capital > 60"), panel(subset(grunfeld, capital > 60)))
record("random effects, period dummies", "random_effects", "grunfeld",
       "invest ~ value + C(year)", list(entity = "firm", where = "year < 1939"),
       panel(subset(grunfeld, year < 1939), invest ~ value + factor(year)))

# Prais-Winsten, as GLS with the whole covariance matrix ---------------------------------------

iterated <- function(rows, model, unit, period) {
  before <- match(paste(unit, period - 1), paste(unit, period))
  X <- model.matrix(model, rows)
  y <- model.response(model.frame(model, rows))
  rho <- 0
  for (iteration in 1:300) {
    Omega <- outer(unit, unit, "==") * rho^abs(outer(period, period, "-")) / (1 - rho^2)
    root <- t(chol(Omega))
    fit <- lm(forwardsolve(root, y) ~ 0 + forwardsolve(root, X))
    e <- c(y - X %*% coef(fit))
    rho <- coef(lm(e ~ 0 + e[before]))
  }
  c(estimates(fit), list(rho = rho, sigma = sigma(fit)))
}
quarter <- 4 * macrodata$year + macrodata$quarter
record("prais-winsten", "prais_winsten", "macrodata", "infl ~ unemp", none,
       iterated(macrodata, infl ~ unemp, quarter * 0, quarter))
kept <- macrodata$infl > 1
record("prais-winsten, gaps", "prais_winsten", "macrodata", "infl ~ unemp",
       list(time = "date", where = "infl > 1"),
       iterated(macrodata[kept, ], infl ~ unemp, quarter[kept] * 0, quarter[kept]))
record("prais-winsten, panel", "prais_winsten", "grunfeld", formula,
       list(entity = "firm", time = "year"),
       iterated(grunfeld, invest ~ value + capital, grunfeld$firm, grunfeld$year))

# Unit roots ---------------------------------------------------------------------------------

y <- log(macrodata$realgdp)
changes <- embed(diff(y), 3)
level <- y[3:(length(y) - 1)]
fit <- lm(changes[, 1] ~ level + changes[, -1] + seq_along(level))
record("dickey-fuller", "dickey_fuller", "macrodata", "log(realgdp)", list(lags = 2, trend = TRUE),
       list(statistic = coef(summary(fit))["level", "t value"]))

cat(jsonlite::toJSON(cases, auto_unbox = TRUE, digits = I(13), pretty = TRUE), "\n", sep = "")
