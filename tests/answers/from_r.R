# R's answers on the bundled data. From the project's root:
#
#     Rscript tests/answers/from_r.R > tests/answers/from_r.json
#
# Needs the packages sandwich, lmtest, car, plm and jsonlite. Each case names the call that pyreg
# is to make, and holds what R finds for the same model.

suppressPackageStartupMessages({
  library(sandwich)
  library(lmtest)
  library(plm)
})

bundled <- function(name) read.csv(Sys.glob(sprintf("pyreg/*/examples/%s.csv", name)))
engel <- bundled("engel")
grunfeld <- bundled("grunfeld")
longley <- bundled("longley")
macrodata <- bundled("macrodata")
grunfeld$firm <- factor(grunfeld$firm, sort(unique(grunfeld$firm), method = "radix"))

# Predictions are for the first three rows, and per-row statistics for five spread over the data.
first_rows <- 1:3
spread <- function(values) values[1 + (0:4 * (length(values) - 1)) %/% 4]
by_row <- function(table) c(t(table))
reported <- function(test) c(test$statistic, test$parameter, test$p.value)
last_f <- function(table) c(table$F[2], abs(table$Df[2]), table$Res.Df[2], table$`Pr(>F)`[2])

cases <- list()
record <- function(name, data, formula, options, expected, estimator = "ols") {
  cases[[name]] <<- list(
    estimator = estimator, data = data, formula = formula, options = options,
    expected = lapply(expected, function(values) I(unname(as.numeric(values))))
  )
}

# What follows from the estimates and their covariance. The tests are on the last coefficients.
inference <- function(b, V, df) {
  se <- sqrt(diag(V))
  k <- length(b)
  t_last <- (b[k] - 0.1) / se[k]
  answers <- list(
    coef = b, se = se, t = b / se, p = 2 * pt(-abs(b / se), df),
    conf_int_90 = by_row(b + outer(se, qt(c(0.05, 0.95), df))),
    last_exceeds_a_tenth = c(t_last, df, pt(t_last, df, lower.tail = FALSE), qt(0.95, df))
  )
  if (k > 1) {
    two <- c(k - 1, k)
    f <- wald(b[two] - c(0.2, 0.1), V[two, two])
    answers$last_two_jointly <- c(f, 2, df, pf(f, 2, df, lower.tail = FALSE), qf(0.95, 2, df))
  }
  answers
}

wald <- function(b, V) {
  z <- b / sqrt(diag(V))
  drop(z %*% solve(cov2cor(V), z)) / length(b)
}

overall_f <- function(b, V, df) {
  slopes <- names(b) != "(Intercept)"
  f <- wald(b[slopes], V[slopes, slopes, drop = FALSE])
  list(f = f, f_p = pf(f, sum(slopes), df, lower.tail = FALSE))
}

goodness <- function(m) {
  list(
    n = nobs(m), df_residual = df.residual(m), sigma = sigma(m), residual_ss = deviance(m),
    fitted = spread(fitted(m)), residuals = spread(residuals(m))
  )
}

likelihood <- function(m) list(log_likelihood = logLik(m), aic = AIC(m), bic = BIC(m))

intervals <- function(m, data, weights = 1) {
  new <- data[first_rows, ]
  ends <- function(...) by_row(predict(m, new, ...)[, c("lwr", "upr")])
  list(
    predict = predict(m, new), mean_interval = ends(interval = "confidence"),
    prediction_interval_90 = ends(interval = "prediction", level = 0.9, weights = weights)
  )
}

influence_of <- function(m) {
  list(
    leverage = spread(hatvalues(m)), standardized = spread(rstandard(m)),
    studentized = spread(rstudent(m)), cooks_distance = spread(cooks.distance(m))
  )
}

normality <- function(e) {
  moment <- function(power) mean((e - mean(e))^power)
  jb <- length(e) * (moment(3)^2 / moment(2)^3 / 6 + (moment(4) / moment(2)^2 - 3)^2 / 24)
  list(
    jarque_bera = c(jb, 2, pchisq(jb, 2, lower.tail = FALSE)),
    shapiro_wilk = reported(shapiro.test(e))
  )
}

classical <- function(m) {
  s <- summary(m)
  residual_ss <- deviance(m)
  total_ss <- residual_ss / (1 - s$r.squared)
  explained_ss <- total_ss - residual_ss
  df <- s$fstatistic[c("numdf", "dendf")]
  f <- s$fstatistic[["value"]]
  p <- pf(f, df[1], df[2], lower.tail = FALSE)
  ss <- c(explained_ss, residual_ss, total_ss)
  c(
    inference(coef(m), vcov(m), df.residual(m)), goodness(m), likelihood(m), influence_of(m),
    normality(weighted.residuals(m)),
    list(
      r2 = s$r.squared, adj_r2 = s$adj.r.squared, f = f, f_p = p,
      total_ss = total_ss, explained_ss = explained_ss,
      anova = c(ss, df, sum(df), ss / c(df, sum(df)), f, p)
    )
  )
}

specification <- function(m) {
  list(
    reset = reported(resettest(m)), breusch_pagan = reported(bptest(m)),
    breusch_godfrey = reported(bgtest(m)), breusch_godfrey_3 = reported(bgtest(m, order = 3)),
    durbin_watson_statistic = dwtest(m)$statistic
  )
}

robust <- function(m, V, df = df.residual(m)) {
  X <- model.matrix(m)[first_rows, ]
  margin <- outer(sqrt(rowSums(X %*% V * X)), qt(c(0.025, 0.975), df))
  c(
    inference(coef(m), V, df), overall_f(coef(m), V, df),
    list(mean_interval = by_row(fitted(m)[first_rows] + margin))
  )
}

# Classical errors ---------------------------------------------------------------------------

m <- lm(foodexp ~ income, engel)
record("one regressor", "engel", "foodexp ~ income", list(), c(
  classical(m), intervals(m, engel), specification(m),
  list(white = reported(bptest(m, ~ income + I(income^2), data = engel)))
))

m <- lm(log(foodexp) ~ log(income), engel)
record("logs", "engel", "log(foodexp) ~ log(income)", list(), c(
  classical(m), intervals(m, engel), specification(m)
))

m <- lm(foodexp ~ 0 + income, engel)
record("no intercept", "engel", "foodexp ~ 0 + income", list(), c(classical(m), intervals(m, engel)))

m <- lm(foodexp ~ income + I(income^2), engel, subset = income < 1000)
record("a square, on some rows", "engel", "foodexp ~ income + income^2",
       list(where = "income < 1000"), c(classical(m), list(vif = car::vif(m))))

investment <- "invest ~ value + capital"
pooled <- lm(investment, grunfeld)
record("two regressors", "grunfeld", investment, list(), c(
  classical(pooled), intervals(pooled, grunfeld), specification(pooled),
  list(
    vif = car::vif(pooled),
    white = reported(bptest(pooled, ~ value * capital + I(value^2) + I(capital^2), data = grunfeld)),
    white_fitted = reported(bptest(pooled, ~ fitted(pooled) + I(fitted(pooled)^2))),
    f_test_of_last_term = last_f(anova(lm(invest ~ value, grunfeld), pooled))
  )
))

dummies <- lm(invest ~ value + capital + firm, grunfeld)
record("a category", "grunfeld", "invest ~ value + capital + firm", list(), c(
  classical(dummies), intervals(dummies, grunfeld), specification(dummies),
  list(f_test_of_last_term = last_f(anova(pooled, dummies)))
))

m <- lm(invest ~ value * capital, grunfeld)
record("an interaction", "grunfeld", "invest ~ value*capital", list(), classical(m))

m <- lm(TOTEMP ~ GNP + UNEMP + ARMED, longley)
record("sixteen rows", "longley", "TOTEMP ~ GNP + UNEMP + ARMED", list(time = "YEAR"), c(
  classical(m), specification(m),
  list(vif = car::vif(m), durbin_watson = reported(dwtest(m, alternative = "two.sided", iterations = 200)))
))

earlier <- function(x, k = 1) c(rep(NA, k), head(x, -k))
m <- lm(I(unemp - earlier(unemp)) ~ earlier(infl, 2) + seq_along(unemp), macrodata)
record("lags and a trend", "macrodata", "diff(unemp) ~ lag(infl, 2) + trend()",
       list(time = "date"), c(classical(m), specification(m)))

weighted <- lm(investment, grunfeld, weights = capital)
record("weights", "grunfeld", investment, list(weights = "capital"), c(
  classical(weighted), intervals(weighted, grunfeld, grunfeld$capital[first_rows]),
  list(vif = car::vif(weighted))
))

# Robust errors ------------------------------------------------------------------------------

for (type in c("HC0", "HC1", "HC2", "HC3")) {
  record(type, "grunfeld", investment, list(cov = type),
         robust(pooled, vcovHC(pooled, type)))
  record(paste(type, "with weights"), "grunfeld", investment, list(cov = type, weights = "capital"),
         robust(weighted, vcovHC(weighted, type)))
}

firms <- nlevels(grunfeld$firm)
by_firm <- function(m) vcovCL(m, grunfeld$firm, type = "HC1")
record("clusters", "grunfeld", investment, list(cluster = "firm"),
       robust(pooled, by_firm(pooled), firms - 1))
record("clusters with weights", "grunfeld", investment, list(cluster = "firm", weights = "capital"),
       robust(weighted, by_firm(weighted), firms - 1))

m <- lm(infl ~ unemp + tbilrate, macrodata)
newey_west <- function(m, lags) NeweyWest(m, lags, prewhite = FALSE)
record("Newey-West", "macrodata", "infl ~ unemp + tbilrate", list(cov = "HAC", lags = 2),
       robust(m, newey_west(m, 2)))
record("Newey-West, default lags", "macrodata", "infl ~ unemp + tbilrate", list(cov = "HAC"),
       robust(m, newey_west(m, floor(4 * (nobs(m) / 100)^(2 / 9)))))
m <- lm(infl ~ unemp + tbilrate, macrodata, weights = pop)
record("Newey-West with weights", "macrodata", "infl ~ unemp + tbilrate",
       list(cov = "HAC", lags = 3, weights = "pop"), robust(m, newey_west(m, 3)))

# Panels -------------------------------------------------------------------------------------

panel <- pdata.frame(grunfeld, c("firm", "year"))
slopes <- c("value", "capital")
slopes_of <- function(m, V, df = df.residual(m)) {
  c(inference(coef(m)[slopes], V[slopes, slopes], df), overall_f(coef(m)[slopes], V[slopes, slopes], df))
}

# Absorbed effects are dummies that go unreported, and R-squared is that within the groups.
absorbed <- function(m, without_effects) {
  total_ss <- deviance(update(m, . ~ . - value - capital))
  r2 <- 1 - deviance(m) / total_ss
  c(slopes_of(m, vcov(m)), goodness(m), likelihood(m), influence_of(m), list(
    r2 = r2, adj_r2 = 1 - (1 - r2) * (nobs(m) - 1) / df.residual(m),
    total_ss = total_ss, explained_ss = total_ss - deviance(m),
    r2_with_effects = summary(m)$r.squared, effects_test = last_f(anova(without_effects, m))
  ))
}

record("absorbed firms", "grunfeld", investment, list(absorb = "firm"),
       c(absorbed(dummies, pooled), intervals(dummies, grunfeld)))
m <- lm(invest ~ value + capital + firm, grunfeld, weights = capital)
record("absorbed firms, with weights", "grunfeld", investment,
       list(absorb = "firm", weights = "capital"), absorbed(m, weighted))
m <- lm(invest ~ value + capital + firm + factor(year), grunfeld)
record("absorbed firms and years", "grunfeld", investment, list(absorb = c("firm", "year")),
       c(absorbed(m, pooled), intervals(m, grunfeld)))
some <- subset(grunfeld, invest > 20)
m <- lm(invest ~ value + capital + firm + factor(year), some)
record("an unbalanced panel", "grunfeld", investment,
       list(absorb = c("firm", "year"), where = "invest > 20"), absorbed(m, lm(investment, some)))

for (type in c("HC1", "HC3")) {
  record(paste("absorbed firms,", type), "grunfeld", investment, list(absorb = "firm", cov = type),
         slopes_of(dummies, vcovHC(dummies, type)))
}
record("absorbed firms, clustered by year", "grunfeld", investment,
       list(absorb = "firm", cluster = "year"),
       slopes_of(dummies, vcovCL(dummies, grunfeld$year, type = "HC1"), length(unique(grunfeld$year)) - 1))

# Effects that are nested in the clusters count as one parameter.
within <- plm(invest ~ value + capital, panel, model = "within")
n <- nobs(within)
V <- vcovHC(within, method = "arellano", type = "HC0") * firms / (firms - 1) * (n - 1) / (n - 3)
record("absorbed firms, clustered by firm", "grunfeld", investment,
       list(absorb = "firm", cluster = "firm"), slopes_of(within, V, firms - 1))
record("absorbed firms, Newey-West", "grunfeld", investment,
       list(absorb = "firm", entity = "firm", time = "year", cov = "HAC", lags = 2),
       slopes_of(within, vcovNW(within, maxlag = 2)))

m <- plm(diff(invest) ~ diff(value) + lag(capital), panel, model = "pooling")
record("differences within firms", "grunfeld", "diff(invest) ~ diff(value) + lag(capital)",
       list(entity = "firm", time = "year"),
       c(inference(coef(m), vcov(m), df.residual(m)), list(n = nobs(m), r2 = r.squared(m))))

# Nonlinear least squares --------------------------------------------------------------------

# nls stops short of the minimum, so a few more Gauss-Newton steps follow, with exact derivatives.
nonlinear <- function(formula, data, start, w = rep(1, nrow(data))) {
  b <- coef(do.call(nls, list(formula, data, start, weights = w)))
  y <- eval(formula[[2]], data)
  for (step in 1:60) {
    curve <- eval(deriv(formula[[3]], names(b)), c(data, as.list(b)))
    J <- attr(curve, "gradient")
    m <- lm(c(y - curve) ~ 0 + J, weights = w)
    b <- b + unname(coef(m))
  }
  J <- J[first_rows, ]
  variance <- rowSums(J %*% vcov(m) * J)
  ends <- function(variance, p) by_row(curve[first_rows] + outer(sqrt(variance), qt(p, df.residual(m))))
  c(
    inference(b, vcov(m), df.residual(m)),
    modifyList(goodness(m), list(fitted = spread(c(curve)))),
    list(
      predict = curve[first_rows], mean_interval = ends(variance, c(0.025, 0.975)),
      prediction_interval_90 = ends(variance + sigma(m)^2 / w[first_rows], c(0.05, 0.95))
    )
  )
}

start <- list(a = 1, b = 0.9)
record("a power curve", "engel", "foodexp ~ a * income^b", list(start = start),
       nonlinear(foodexp ~ a * income^b, engel, start), "nls")
start <- list(A = 0.06, a = 0.8, b = 0.4)
record("Cobb-Douglas with weights", "grunfeld", "invest ~ A * value^a * capital^b",
       list(start = start, weights = "capital"),
       nonlinear(invest ~ A * value^a * capital^b, grunfeld, start, grunfeld$capital), "nls")

# Descriptive statistics, and the file -------------------------------------------------------

descriptive <- with(engel, list(
  mean = mean(income), variance = var(income), stdev = sd(income), median = median(income),
  min = min(income), max = max(income),
  covariance = cov(income, foodexp), correlation = cor(income, foodexp)
))

cat(jsonlite::toJSON(
  list(made_by = R.version.string, descriptive = descriptive, models = cases),
  auto_unbox = TRUE, digits = I(13), pretty = TRUE
), "\n", sep = "")
