"""Requests made up from the OpenAPI description, well formed and not, against real games."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error, status_code_conformance
from servers import bearer

# Streams never end, so the stream's route is given a game that does not exist. Scripts have their own tests.
ENDLESS = "/api/games/{id}/events"


def test_no_request_is_a_server_error(api):
    schema = schemathesis.openapi.from_url(f"{api.url}/openapi.json")
    operations = [result.ok() for result in schema.get_all_operations()]
    operations = [each for each in operations if each.path.startswith(("/api/games", "/healthz"))]
    assert len(operations) > 20
    for operation in operations:
        fuzz(api, operation)


def fuzz(api, operation):
    game = api.game(relayed=True)
    modes = GenerationMode if operation.body else [GenerationMode.POSITIVE]
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes])
    examples = 40 if operation.path.endswith("/actions") else 4

    @settings(max_examples=examples, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(cases, st.sampled_from(["host", "Ann", "invitation", None]))
    def attempt(case, who):
        if "{id}" in operation.path and operation.path != ENDLESS:
            case.path_parameters["id"] = game.id
        response = case.call(headers=bearer(game.tokens.get(who)))
        case.validate_response(response, checks=[not_a_server_error, status_code_conformance])

    attempt()
