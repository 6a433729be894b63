"""A driver's photo or PDF, from the uploads or from Twilio. Each look goes in the audit trail."""

from sanic import Request, response
from sanic.exceptions import SanicException

from firsttrip.desk import trail
from firsttrip.desk.records import find_contact
from firsttrip.errors import NoSuchThing
from firsttrip.sms.twilio import OutcomeUnknown
from firsttrip.store import Connection
from firsttrip.store.drivers import load_driver
from firsttrip.web import uploads


async def show(request: Request, driver_id: str, number: int, who: str) -> response.HTTPResponse:
    context = request.app.ctx.context
    url = await context.read(_address, driver_id, number)
    try:
        if url.startswith(uploads.SCHEME):
            content, kind = await context.convert(uploads.read, driver_id, url)
        elif request.app.ctx.account:
            sent = await request.app.ctx.twilio.download(url, uploads.MAX_BYTES)
            content, kind = await context.convert(uploads.viewable, sent)
        else:
            raise OutcomeUnknown("SMS is off")
    except (OutcomeUnknown, FileNotFoundError) as error:
        raise SanicException("The photo could not be fetched. Try again, or ask for a new one.", 502, True) from error

    def note_view(connection: Connection) -> None:
        find_contact(connection, driver_id)
        trail.note_view(connection, who, driver_id, f"photo {number + 1}")

    await context.transact(note_view)
    headers = {"Content-Disposition": 'attachment; filename="document.pdf"'} if kind == uploads.PDF else None
    return response.raw(content, headers=headers, content_type=kind)


def _address(connection: Connection, driver_id: str, number: int) -> str:
    find_contact(connection, driver_id)
    if not (driver := load_driver(connection, driver_id)) or not 0 <= number < len(driver.photos):
        raise NoSuchThing("There is no such photo. Read the driver's record again, and count its photos from 0.")
    return driver.photos[number].url
