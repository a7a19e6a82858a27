"""Serves the OpenAPI document and Swagger UI, with nothing fetched from elsewhere."""

from importlib.resources import files
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Depends, Request
from fastapi.responses import FileResponse, JSONResponse

from ledger_agents_api.auth import current_caller

router = APIRouter(dependencies=[Depends(current_caller)], include_in_schema=False)

_HERE = Path(__file__).parent


@router.get("/openapi.json")
def openapi_document(request: Request) -> JSONResponse:
    return JSONResponse(request.app.openapi())


@router.get("/docs")
def page() -> FileResponse:
    return FileResponse(_HERE / "page.html")


@router.get("/docs/{asset}")
def page_asset(asset: Literal["start.js", "swagger-ui-bundle.js", "swagger-ui.css"]) -> FileResponse:
    return FileResponse(_HERE / asset if asset == "start.js" else str(files("fastapi_offline") / "static" / asset))
