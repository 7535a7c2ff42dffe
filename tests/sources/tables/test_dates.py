from datetime import date

import pytest

from core.errors import InputError
from core.sources.tables.dates import read_date


@pytest.mark.parametrize(
    "text",
    [
        "03-04-2021 10:50:09",
        "3/4/2021",
        "03.04.21",
        "3. 4. 2021",
        "03/04/2021 1:50 PM",
        "2021-04-03",
        "2021/4/3",
        "2021-04-03T10:50:09.120Z",
        "20210403",
        "3 April 2021",
        "3rd Apr 2021",
        "03-APR-21",
        "Saturday, April 3, 2021",
        "44289",
        "44289.45",
    ],
)
def test_spellings_of_the_third_of_april(text):
    assert read_date(text) == date(2021, 4, 3)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "soon",
        "2021",
        "April 2021",
        "31-02-2021",
        "04-13-2021",
        "3 Foo 2021",
        "2999-01-01",
        "1900-01-01",
    ],
)
def test_what_is_no_day_of_an_incident(text):
    with pytest.raises(InputError):
        read_date(text)


@pytest.mark.parametrize(
    "text",
    [
        "3. März 2021",
        "mercredi 3 mars 2021",
        "3 de marzo de 2021",
        "3-mar-21",
        "3 maart 2021 10:50",
    ],
)
def test_month_names_in_other_languages(text):
    assert read_date(text) == date(2021, 3, 3)
