# Makes two synthetic data sets and R's results on them. Run it in this folder; it needs the car package.
set.seed(2006)
save <- function(table, name) write.csv(table, paste0(name, ".csv"), row.names = FALSE)
type2 <- function(model) {
  table <- car::Anova(model, type = 2)
  squares <- table[["Sum Sq"]]
  total <- sum(scale(model.response(model.frame(model)), scale = FALSE)^2)
  head(data.frame(term = rownames(table), df = table$Df, F = table[["F value"]], p = table[["Pr(>F)"]],
    eta_squared = squares / total, partial_eta_squared = squares / (squares + tail(squares, 1))), -1)
}
for (kind in c("balanced", "unbalanced")) {
  cells <- expand.grid(site = c("A", "B", "C"), treatment = c("T1", "T2"))
  sizes <- if (kind == "balanced") rep(8, 6) else c(4, 13, 7, 9, 5, 16)
  d <- cells[rep(1:6, sizes), ]
  d$skill <- sample(1:7, nrow(d), TRUE)
  d$session <- sample(c("mon", "tue", "wed"), nrow(d), TRUE)
  d$rate <- round(rnorm(nrow(d), rep(c(4, 5, 7, 4, 4, 5), sizes) + d$skill / 5, rep(c(1, 2, 1, 0.5, 1, 2), sizes)), 3)
  d$searched <- runif(nrow(d)) < as.numeric(d$site) / 4
  save(d, kind)
  d$cell <- interaction(d$site, d$treatment, sep = ":")
  by <- split(d$rate, d$cell)
  pairs <- do.call(rbind, combn(names(by), 2, simplify = FALSE, function(pair) {
    a <- by[[pair[2]]]; b <- by[[pair[1]]]; test <- t.test(a, b); df <- length(a) + length(b) - 2
    pooled <- sqrt(((length(a) - 1) * var(a) + (length(b) - 1) * var(b)) / df)
    data.frame(a = pair[2], b = pair[1], diff = mean(a) - mean(b), low = test$conf.int[1], high = test$conf.int[2],
      t = test$statistic, df = test$parameter, p = test$p.value, se = test$stderr,
      hedges_g = (mean(a) - mean(b)) / pooled * gamma(df / 2) / sqrt(df / 2) / gamma((df - 1) / 2))
  }))
  same_site <- substr(pairs$a, 1, 1) == substr(pairs$b, 1, 1)
  welch <- pairs[same_site | substring(pairs$a, 3) == substring(pairs$b, 3), -9]
  tukey <- TukeyHSD(aov(rate ~ cell, d))$cell
  margin <- qtukey(0.95, 6, pairs$df) * pairs$se / sqrt(2)
  related <- cor.test(d$skill, d$rate)
  results <- list(
    cells = do.call(rbind, lapply(by, function(x) data.frame(n = length(x), mean = mean(x), sd = sd(x),
      low = t.test(x)$conf.int[1], high = t.test(x)$conf.int[2]))),
    bonferroni = cbind(welch, p_adjusted = p.adjust(welch$p, "bonferroni")),
    holm = cbind(welch, p_adjusted = p.adjust(welch$p, "holm")),
    tukey = data.frame(pairs[1:3], low = tukey[, 2], high = tukey[, 3], p_adjusted = tukey[, 4]),
    games_howell = data.frame(pairs[1:3], low = pairs$diff - margin, high = pairs$diff + margin,
      p_adjusted = ptukey(abs(pairs$t) * sqrt(2), 6, pairs$df, lower.tail = FALSE)),
    anova = type2(lm(rate ~ site * treatment, d)),
    ancova = type2(lm(rate ~ skill + site * treatment, d)),
    sessions = type2(lm(rate ~ session + site * treatment, d)),
    within = do.call(rbind, lapply(split(d, d$treatment), function(part) type2(lm(rate ~ site, part)))),
    no_worse = do.call(rbind, lapply(which(same_site), function(row) {
      test <- t.test(by[[pairs$a[row]]], by[[pairs$b[row]]], mu = -1.5, alternative = "greater")
      data.frame(pairs[row, 1:2], low = test$conf.int[1], t = test$statistic, p = test$p.value)
    })),
    fisher = data.frame(p = combn(c("A", "B", "C"), 2, function(pair)
      with(droplevels(subset(d, site %in% pair)), fisher.test(site, searched)$p.value))),
    correlation = data.frame(r = related$estimate, low = related$conf.int[1], high = related$conf.int[2], p = related$p.value))
  save(do.call(rbind, lapply(names(results), function(name) {
    table <- results[[name]]
    data.frame(result = name, column = rep(names(table), each = nrow(table)), value = unlist(lapply(table, as.character)))
  })), paste0(kind, "-results"))
}
