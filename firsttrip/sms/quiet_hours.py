"""When a driver may be texted without having asked."""

from datetime import datetime, timedelta, timezone

import phonenumbers
from dateutil import tz
from phonenumbers.timezone import time_zones_for_number

from firsttrip.project.settings import Settings

STILL_AWAKE = timedelta(hours=1)  # after a driver has written

_STEP = timedelta(minutes=15)


def next_waking_time(settings: Settings, phone: str, city: str | None, time: datetime) -> datetime:
    """`time`, or the end of the quiet hours that it falls in. Both are in UTC."""
    if not (hours := settings.sms.quiet_hours):
        return time
    zones = [zone for name in _zone_names(settings, phone, city) if (zone := tz.gettz(name))] or [tz.UTC]

    def is_quiet(moment: datetime) -> bool:
        local = (moment.replace(tzinfo=timezone.utc).astimezone(zone).hour for zone in zones)
        return any((hour - hours.start) % 24 < (hours.end - hours.start) % 24 for hour in local)

    if not is_quiet(time):
        return time
    on_the_hour = time.replace(minute=0, second=0, microsecond=0)
    later = [moment for steps in range(100) if (moment := on_the_hour + steps * _STEP) > time]
    return next((moment for moment in later if not is_quiet(moment)), later[-1])


def _zone_names(settings: Settings, phone: str, city: str | None) -> list[str]:
    """The city's zone, or else the number's. Where that is not known, every city's."""
    if city in settings.cities and (zone := settings.cities[city].timezone):
        return [zone]
    try:
        by_number = [zone for zone in time_zones_for_number(phonenumbers.parse(phone)) if zone != "Etc/Unknown"]
    except phonenumbers.NumberParseException:
        by_number = []
    everywhere = [each.timezone for each in settings.cities.values() if each.timezone]
    return by_number if 0 < len(by_number) <= 3 else everywhere
