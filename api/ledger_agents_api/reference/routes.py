"""Serves the OpenAPI document and Swagger UI, with nothing fetched from elsewhere."""

from importlib.resources import files
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import FileResponse, JSONResponse

from ledger_agents_api.auth import Unauthorized, current_caller
from ledger_agents_api.web.rendering import refusal_page

router = APIRouter(include_in_schema=False)
_SIGNED_IN = [Depends(current_caller)]

_HERE = Path(__file__).parent


@router.get("/openapi.json", dependencies=_SIGNED_IN)
def openapi_document(request: Request) -> JSONResponse:
    return JSONResponse(request.app.openapi())


@router.get("/docs")
async def page(request: Request) -> Response:
    try:
        await current_caller(request)
    except Unauthorized as refusal:
        if "text/html" not in request.headers.get("accept", ""):
            raise
        return refusal_page(request, refusal)
    return FileResponse(_HERE / "page.html")


@router.get("/docs/{asset}", dependencies=_SIGNED_IN)
def page_asset(asset: Literal["start.js", "swagger-ui-bundle.js", "swagger-ui.css"]) -> FileResponse:
    return FileResponse(_HERE / asset if asset == "start.js" else str(files("fastapi_offline") / "static" / asset))
