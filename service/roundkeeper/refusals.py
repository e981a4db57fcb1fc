"""Every way in which a call is turned down. A refusal names its cause and changes nothing."""

from typing import Any, ClassVar


class Refusal(Exception):
    code: ClassVar[str]
    status: ClassVar[int]
    title: ClassVar[str]

    def __init__(self, detail: str, pointer: str | None = None, **extras: Any) -> None:
        """`pointer` is a JSON pointer into the input. `extras` are further members of the error, in camelCase."""
        super().__init__(detail)
        self.detail = detail
        self.pointer = pointer
        self.extras = extras

    def under(self, prefix: str) -> "Refusal":
        """Re-roots the pointer, for an input that sits inside a larger one."""
        self.pointer = prefix + (self.pointer or "")
        return self


class Unauthenticated(Refusal):
    code, status, title = "unauthenticated", 401, "No valid key or token"


class Forbidden(Refusal):
    code, status, title = "forbidden", 403, "Not allowed for this role"


class NotFound(Refusal):
    code, status, title = "notFound", 404, "Not found"


class MethodNotAllowed(Refusal):
    code, status, title = "methodNotAllowed", 405, "Method not allowed"


class Conflict(Refusal):
    """The campaign has moved on. The write path adds its current version and prompt."""

    status = 409


class StaleVersion(Conflict):
    code, title = "staleVersion", "The campaign is at another version"


class StaleRound(Conflict):
    code, title = "staleRound", "The fight is in another round"


class PromptOpen(Conflict):
    code, title = "promptOpen", "A prompt must be answered first"


class StalePrompt(Conflict):
    code, title = "stalePrompt", "That prompt is not open"


class KeyReused(Conflict):
    code, title = "keyReused", "The idempotency key was used for other input"


class TooLarge(Refusal):
    code, status, title = "tooLarge", 413, "Too large"


class InvalidInput(Refusal):
    code, status, title = "invalidInput", 422, "Invalid input"


class OverLimit(InvalidInput):
    """Past a counted limit, such as dice or rows. Limits on bytes raise `TooLarge`."""


class IllegalMove(Refusal):
    code, status, title = "illegalMove", 422, "The rules do not allow that"


class NotYourTurn(Refusal):
    code, status, title = "notYourTurn", 422, "Not that character's turn"


class RateLimited(Refusal):
    code, status, title = "rateLimited", 429, "Too many calls"


class Unavailable(Refusal):
    code, status, title = "unavailable", 503, "Unavailable for now"
