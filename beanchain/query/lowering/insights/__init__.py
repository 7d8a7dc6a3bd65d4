"""The questions that explain the books, as steps. The measures' own lowering says what counts."""

from beanchain.query import insights as i
from beanchain.query.lowering.bench import Bench, Steps
from beanchain.query.lowering.insights.overview import overview
from beanchain.query.lowering.insights.regular import missing_months, regular_payments
from beanchain.query.lowering.insights.unusual import unusual
from beanchain.query.lowering.insights.why import why
from beanchain.store import Table


def insight_steps(insight: i.Insight, bench: Bench) -> Steps[Table]:
    match insight:
        case i.Why():
            return why(insight, bench)
        case i.Unusual():
            return unusual(insight.query, bench)
        case i.Overview():
            return overview(insight, bench)
        case i.RegularPayments():
            return regular_payments(insight, bench)
        case i.MissingMonths():
            return missing_months(insight.query, bench)
