"""The mail that gives a finished job's address. It holds nothing that the user typed."""

import logging
import re
from datetime import timedelta
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.validators import validate_email
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from locdb.api.errors import Problem, Refusal
from locdb.api.throttling import client_address, seconds_to_wait
from locdb.jobs import signals
from locdb.jobs.models import ACTIVE, Job
from locdb.search.errors import QueryError

DAY = 24 * 3600
PER_RECIPIENT, PER_CLIENT = 10, 20  # in a day
RETRY = timedelta(minutes=10)

logger = logging.getLogger(__name__)


def accepted_address(request: HttpRequest, address: str) -> str:
    if not settings.SENDS_MAIL:
        raise QueryError("This site sends no mail. Leave the address out, and keep the job's link.", "email")
    try:
        validate_email(address := address.strip())
        if address.startswith('"') or address.endswith("]"):  # free text, or a machine and not a domain
            raise ValidationError("unusual")
    except ValidationError:
        raise QueryError("This is not an email address.", "email") from None
    name, _, domain = address.lower().rpartition("@")
    mailbox = f"{re.sub(r'[+].*|[.]', '', name)}@{domain}"  # a.b+1@ and ab+2@ often reach one person
    for counted, limit in ((f"from {client_address(request)}", PER_CLIENT), (f"to {mailbox}", PER_RECIPIENT)):
        if wait := seconds_to_wait(f"mail {counted}", limit, DAY):
            message = "Too many mails were asked for today. Leave the address out, and keep the job's link."
            raise Refusal(Problem(429, "throttled", message, "email"), wait)
    return address


def send_due() -> None:
    if not settings.SENDS_MAIL:
        return
    due = Job.objects.current().exclude(email="").exclude(status__in=ACTIVE).filter(turn__lte=timezone.now())
    for pk in due.values_list("pk", flat=True):
        with signals.claim(pk) as is_ours:
            if is_ours and (job := due.filter(pk=pk).first()):
                outcome = {"email": ""} if _send(job) else {"turn": timezone.now() + RETRY}
                Job.objects.filter(pk=pk).update(**outcome)


def _send(job: Job) -> bool:
    """Whether the matter is settled. The server's own words are not logged, as they quote the address."""
    outcome = "has finished" if job.status == Job.Status.DONE else "has failed"
    body = (
        f"Your prediction of {job.total:,} sequence{'s' * (job.total > 1)} {outcome}:\n\n"
        f"{settings.SITE_URL}{reverse('jobs:job', args=[job.token])}\n\n"
        f"The link works until {job.expires:%Y-%m-%d}. If you did not ask for this mail, ignore it.\n"
    )
    headers = {"Auto-Submitted": "auto-generated"}
    try:
        EmailMessage(f"Your locdb job {outcome}", body, to=[job.email], headers=headers).send()
    except SMTPRecipientsRefused as error:
        logger.warning("The mail server refused the recipient of job %d", job.pk)
        return all(code >= 500 for code, _ in error.recipients.values())
    except (OSError, ValueError) as error:
        logger.warning("The mail of job %d was not sent (%s)", job.pk, type(error).__name__)
        return isinstance(error, ValueError)
    return True
