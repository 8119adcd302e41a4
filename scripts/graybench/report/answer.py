"""A job's answer in words: what to use, how fast it is, by how much it leads, and how sure that is.

Every claim is read from the job's ranking, so the sentences cannot disagree with its table.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from graybench.report import wording, worth
from graybench.report.certainty import Certainty, certainty
from graybench.results.families import REFERENCE
from graybench.shootout.ranking.jobs import Ranking, Standing
from graybench.shootout.ranking.tolerance import ROUGH_ABOVE

_MOST_SNIPPETS = 2


@dataclass(frozen=True)
class Answer:
    ranking: Ranking

    @property
    def choices(self) -> list[Standing]:
        """Every row in first place, fastest first."""
        return self.ranking.winners

    @property
    def runner_up(self) -> Standing | None:
        """The fastest row that is not in first place."""
        behind = (each for each in self.ranking.standings if each.place and not each.wins)
        return next(behind, None)

    @property
    def usual(self) -> Standing | None:
        """The contestant that people usually write."""
        return self.ranking.find(self.ranking.group.family.usual)

    @property
    def named(self) -> list[Standing]:
        """The rows that the sentences mention."""
        mentioned = [*self.choices, self.runner_up, self._baseline]
        return list({id(each): each for each in mentioned if each}.values())

    @property
    def certainty(self) -> Certainty:
        return certainty(self.ranking)

    @property
    def advice(self) -> str:
        """Such as "Use simd.", or "Use write, fmt or stdio, which tie."."""
        names = [_name(standing) for standing in self.choices]
        if len(names) < 2:
            return f"Use {names[0]}." if names else "No safe row ran."
        return f"Use {', '.join(names[:-1])} or {names[-1]}, which tie."

    @property
    def speed(self) -> str:
        """A sentence with the fastest choice's rate, its cycles and its share of the ceiling."""
        if not self.choices:
            return ""
        best, unit = self.choices[0], self.ranking.unit
        subject = f"Of those, {best.row.contestant}" if self.choices[1:] else "It"
        figure = wording.rate(best.rate.value, unit)
        figure = wording.bracketed(figure, wording.cycles_per_item(self.ranking, best))
        share = f", which is {wording.share(best.share)} of the ceiling" if best.share else ""
        return f"{subject} {'reaches' if unit else 'takes'} {figure}{share}."

    @property
    def grounds(self) -> str:
        """All that follows the advice."""
        if not self.choices:
            return ""
        figures = [self.speed, self.leads, self._wide_tie, worth.sentence(self.ranking)]
        limits = [self.certainty.sentence, self.ranking.group.job.note]
        return " ".join(filter(None, figures + limits))

    @property
    def sentence(self) -> str:
        return f"{self.advice} {self.grounds}".strip()

    @property
    def snippets(self) -> dict[str, str]:
        """What to type, by contestant. Code that differs only in the name is shown once."""
        by_pattern: dict[str, tuple[str, str]] = {}
        for standing in filter(None, [*self.choices, self.runner_up]):
            row = standing.row
            if code := row.entry.contestant.code:
                shown = code.replace("{buffer}", str(row.best_buffer or "{}"))
                by_pattern.setdefault(code.replace(row.contestant, ""), (row.contestant, shown))
        return dict(list(by_pattern.values())[:_MOST_SNIPPETS])

    @property
    def _is_real_loop(self) -> bool:
        """There, the answer says what Gray order, lanes and threads are each worth."""
        return bool(worth.gains(self.ranking))

    @property
    def _baseline(self) -> Standing | None:
        """The usual contestant, except in a real loop, where each factor's worth says more."""
        return None if self._is_real_loop else self.usual

    @property
    def _wide_tie(self) -> str:
        """Noise can make rows tie that are far apart. Calling them equal would then mislead."""
        last = self.choices[-1]
        if self.choices[0].rate.value <= (1 + ROUGH_ABOVE) * last.rate.value:
            return ""
        first = self.choices[0].row.contestant
        return (
            f"The run was too noisy to rank the tied rows. Prefer {first}, which measured "
            f"{self._lead_over(last)} the rate of {last.row.contestant}."
        )

    @property
    def leads(self) -> str:
        """A lead is claimed only over a row in a lower place."""
        runner_up, usual = self.runner_up, self._baseline
        leads = []
        if runner_up:
            role = "the best outside the tie," if self.choices[1:] else "the next best,"
            role += " the usual" * (runner_up is usual)
            leads.append(f"{self._lead_over(runner_up)} as fast as {role} {_name(runner_up)}")
        if usual and not usual.wins and usual is not runner_up:
            leads.append(f"{self._lead_over(usual)} as fast as the usual {_name(usual)}")
        sentences = [f"That is {', and '.join(leads)}."] if leads else []
        if runner_up:
            sentences += self._limits_of_lead(runner_up)
        if usual and usual.wins and self.choices[1:]:
            sentences.append(f"The run shows no sure lead over the usual {usual.row.contestant}.")
        return " ".join(sentences)

    def _limits_of_lead(self, runner_up: Standing) -> Iterator[str]:
        fewest_threads = min(each.row.threads for each in self.choices)
        if fewest_threads > runner_up.row.threads and not self._is_real_loop:
            yield "That lead needs a spare CPU for each extra thread."
        # Places come from the rows' own intervals, which can be narrower than the control's.
        lead = self.choices[0].rate.value / runner_up.rate.value - 1
        if lead < (self.ranking.noise or 0):
            yield (
                f"The lead over {runner_up.row.contestant} is within the run's noise, "
                "so confirm it with another run."
            )

    def _lead_over(self, other: Standing) -> str:
        return wording.times(self.choices[0].rate.value / other.rate.value)


def _name(standing: Standing) -> str:
    """Older files tag some rows as "reference", which would mean nothing in a sentence."""
    if standing.tag == REFERENCE:
        return wording.contestant(standing)
    return wording.name(standing)
