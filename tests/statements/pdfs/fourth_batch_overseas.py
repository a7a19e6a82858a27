"""The fourth batch's layouts from Latin America and Asia."""

from decimal import Decimal

from tests.statements.pdfs.furniture import (
    across,
    block,
    bought,
    box,
    count,
    due,
    ends_day,
    eve,
    footers,
    heading,
    money_in,
    money_out,
    named,
    room,
    sides,
    small_print,
    style,
    sums,
    table,
)
from tests.statements.pdfs.generator import Layout, number

_SPANISH = "ENE FEB MAR ABR MAY JUN JUL AGO SEP OCT NOV DIC"


def brazilian_card_with_categories(sheet, month):
    out, into = sums(month)
    reais = style(".,", "- {}|{}")
    least = reais(round(max(-month.closing, Decimal(0)) * 15 / 100, 2))
    block(sheet, 40, 45, "Cartão Jatobá Platinum", 14)
    block(sheet, 40, 80, "MARINA C TAVARES|R DAS ACACIAS 417 AP 52|13025-000 CAMPINAS - SP")
    block(sheet, 40, 122, f"Cartão 5234.XXXX.XXXX.{month.number[4:]}|Fechamento: {month.end:%d/%m/%Y}")
    box(
        sheet,
        320,
        -555,
        70,
        "Resumo da fatura em R$|Total da fatura anterior|Pagamentos efetuados|Saldo financiado|"
        "Lançamentos atuais|Total desta fatura",
        "",
        reais(-month.opening),
        reais(-into),
        reais(-month.opening - into),
        reais(out),
        reais(-month.closing),
    )
    across(
        sheet,
        (40, 180, 310, 440),
        "O total da sua fatura é:|Com vencimento em:|Pagamento mínimo:|Limite total de crédito:",
        f"R$ {reais(-month.closing)}",
        f"{due(month):%d/%m/%Y}",
        f"R$ {least}",
        "R$ 45.000,00",
    )
    small_print(
        sheet,
        "Atenção: em caso de pagamento inferior ao valor total, o consumidor deve arcar com as taxas e os "
        "encargos apontados nesta fatura, incidentes sobre a diferença entre o valor total e o valor pago.",
    )
    heading(sheet, "Pagamentos efetuados")
    row = table(sheet, (40, 85, -400), "DATA||VALOR EM R$")
    for move in filter(money_in, month.moves):
        row(f"{move.date:%d/%m}", "PAGAMENTO EFETUADO", reais(-move.amount))
    row("Total dos pagamentos", "", reais(-into))
    heading(sheet, "Lançamentos: compras e saques")
    row = table(sheet, (40, 85, -400), "DATA|ESTABELECIMENTO|VALOR EM R$", again="Lançamentos: compras e saques")
    for move in filter(money_out, month.moves):
        room(sheet, 3)
        row(f"{move.date:%d/%m}", move.text.upper() + "  01/03" * bool(move.cheque), reais(-move.amount))
        row("", ("ALIMENTAÇÃO", "DIVERSOS", "VEÍCULOS")[len(move.text) % 3] + " .CAMPINAS", space=1.15)
    row("Total dos lançamentos atuais", "", reais(out), space=2)
    heading(sheet, "Compras parceladas - próximas faturas")
    later = -month.total(lambda move: move.cheque)
    for label, value in (
        ("Próxima fatura", later),
        ("Demais faturas", later),
        ("Total para próximas faturas", 2 * later),
    ):
        sheet.row((40, label), (-400, reais(value)))
    heading(sheet, "Encargos cobrados nesta fatura")
    for label, rate in (
        ("Juros do rotativo", "14,90 %"),
        ("Multa por atraso", "2,00 %"),
        ("IOF de financiamento", "0,38 %"),
    ):
        sheet.row((40, label), (-300, rate), (-400, "0,00"))
    footers(sheet, "Banco Jatobá S.A. CNPJ 00.004.417/0001-00. SAC 0800 000 4417", "{}/{}")


def mexican_with_two_balances(sheet, month):
    def day(date):
        return f"{date:%d}/{named(date, _SPANISH)}"

    out, into = sums(month)
    block(sheet, 40, 45, "Banco Ahuehuete", 14)
    block(sheet, -555, 40, "Estado de Cuenta|Cuenta Básica", 10)
    block(sheet, 40, 85, "LUCIA HERNANDEZ MORA|AV DE LOS FRESNOS 417|COL DEL VALLE|CDMX  CP 03100")
    box(
        sheet,
        330,
        -555,
        75,
        "Periodo|Fecha de Corte|No. de Cuenta|No. Cuenta CLABE",
        f"DEL {month.start:%d/%m/%Y} AL {month.end:%d/%m/%Y}",
        f"{month.end:%d/%m/%Y}",
        f"15{month.number}",
        f"000 180 015{month.number} 4",
    )
    heading(sheet, "Información Financiera        MONEDA NACIONAL")
    box(
        sheet,
        40,
        -270,
        162,
        "Rendimiento|Saldo Promedio|Días del Periodo|Tasa Bruta Anual %|Intereses a Favor (+)|ISR Retenido (-)",
        "",
        "4,417.20",
        f"{(month.end - eve(month)).days}",
        "0.000",
        "0.00",
        "0.00",
    )
    box(
        sheet,
        310,
        -555,
        162,
        "Comportamiento|Saldo Anterior|Depósitos / Abonos (+)|Retiros / Cargos (-)|Saldo Final|"
        "Saldo Promedio Mínimo Mensual",
        "",
        *map(number, (month.opening, into, out, month.closing)),
        "0.00",
    )
    sheet.put(-470, 186, f"{count(month, money_in)}")
    sheet.put(-470, 198, f"{count(month, money_out)}")
    heading(sheet, "Detalle de Movimientos Realizados")
    row = table(
        sheet,
        (40, 76, 112, 250, -375, -432, -492, -555),
        "FECHA||||||SALDO|SALDO",
        "OPER|LIQ|DESCRIPCIÓN|REFERENCIA|CARGOS|ABONOS|OPERACIÓN|LIQUIDACIÓN",
    )
    for index, move in enumerate(month.moves):
        room(sheet, 4)
        if money_in(move):
            first, *rest = (
                "SPEI RECIBIDO",
                f"{move.date:%d%m%y}0 PAGO  Ref. 01{44171200 + index} 014",
                move.text.upper(),
            )
        else:
            first, *rest = (
                move.text.upper(),
                f"RFC: LBA 040417K12  {9 + index % 11:02}:{index % 60:02}  AUT: {604417 + 37 * index}",
            )
        row(
            day(move.date),
            day(move.date),
            first,
            "******4417" * money_out(move),
            *sides(move),
            *[number(move.balance)] * 2 * ends_day(month, move),
        )
        for line in rest:
            row("", "", line, space=1.15)
    heading(sheet, "Total de Movimientos")
    for label, value, wanted in (("CARGOS", out, money_out), ("ABONOS", into, money_in)):
        sheet.row(
            (40, f"TOTAL IMPORTE {label}"),
            (-260, number(value)),
            (310, f"TOTAL MOVIMIENTOS {label}"),
            (-500, f"{count(month, wanted)}"),
        )
    small_print(
        sheet,
        "Tiene 90 días naturales contados a partir de la fecha de corte para presentar su aclaración. "
        "Los depósitos están garantizados hasta por el equivalente a 400,000 UDIS por persona.",
    )
    footers(sheet, "Banco Ahuehuete, S.A., Institución de Banca Múltiple. R.F.C. BAH830417LJ2", "PAGINA {} / {}")


def peruvian_with_channel_codes(sheet, month):
    def day(date):
        return f"{date:%d}{named(date, _SPANISH.replace('SEP', 'SET'))}"

    def placed(value):
        return (number(-value), "") if value < 0 else ("", number(value))

    out, into = sums(month)
    block(sheet, 40, 45, "Banco del Rímac", 14)
    block(sheet, 270, 45, "Estado de Cuenta de Ahorros", 11)
    block(sheet, 40, 85, "QUISPE ROJAS DIEGO|JR. LOS CEDROS 417|MIRAFLORES - LIMA")
    box(
        sheet,
        330,
        -555,
        85,
        "CODIGO DE CUENTA|MONEDA|FECHA DE ESTADO DE CUENTA",
        f"191-{month.number}-0-17",
        "SOLES",
        "",
    )
    sheet.row((330, f"DEL {month.start:%d/%m/%y} AL {month.end:%d/%m/%y}"))
    row = table(
        sheet,
        (40, 78, 116, 280, 310, 360, -470, -555),
        "FECHA|FECHA||MED|NUM||CARGOS /|ABONOS /",
        "PROC.|VALOR|DESCRIPCION|AT*|OP|HORA|DEBE|HABER",
    )
    row("", "", "SALDO ANTERIOR", "", "", "", *placed(month.opening))
    for index, move in enumerate(month.moves):
        text, channel = (f"ABONO {move.text}", "BPI") if money_in(move) else (move.text, "POS")
        row(
            day(move.date),
            day(bought(move)),
            text.upper(),
            channel,
            f"{44170 + 311 * index:06}",
            f"{8 + index // 5:02}:{index % 5 * 13:02}",
            *sides(move),
        )
    row("", "", "TOTAL MOVIMIENTO", "", "", "", number(out), number(into), space=2.6)
    row("", "", "SALDO", "", "", "", *placed(month.closing), space=2)
    small_print(
        sheet,
        "* MEDIO DE ATENCION: VEN ventanilla, CAJ cajero automático, POS punto de venta, BPI banca por internet. "
        "MENSAJE AL CLIENTE: si dentro de 30 días no formula observaciones, daremos por conforme la cuenta.",
        125,
    )
    footers(sheet, "Banco del Rímac S.A. RUC 20100044171", "PAGINA {} DE {}")


def japanese_with_era_years(sheet, month):
    def era(date):
        reiwa = (date.year, date.month) >= (2019, 5)
        return ("令和", date.year - 2018) if reiwa else ("平成", date.year - 1988)

    def long(date):
        return "{}{}年{}月{}日".format(*era(date), date.month, date.day)

    out, into = sums(month)
    yen = style(signs="-{}|{}")
    shops = ("カラマツベーカリー", "オービツトシヨテン", "キタガス", "メトロコウツウ")
    block(sheet, 200, 50, "普通預金 お取引明細表", 15)
    block(sheet, 40, 85, "〒380-0417|長野県長野市青葉町4-17|佐藤 美咲 様", 9)
    block(sheet, 380, 85, f"株式会社 白樺野銀行 青葉支店|作成日 {long(due(month))}|電話 026-000-4417")
    across(
        sheet,
        (40, 100, 170, 260),
        "店番|科目|口座番号|対象期間",
        "417",
        "普通",
        month.number[1:],
        f"{long(month.start)}から{long(month.end)}まで",
    )
    sheet.row((-555, "(単位:円)"))
    row = table(sheet, (40, 105, 170, -400, -475, -555), "年月日|お取引内容|摘要|お支払金額|お預り金額|差引残高")
    row("", "繰越", "", "", "", f"*{yen(month.opening)}")
    for move in month.moves:
        texts = (
            ("振込", "カ)アオサギセイサクシヨ")
            if money_in(move)
            else ("口座振替" if move.cheque else "デビット", shops[len(move.text) % 4])
        )
        name, year = era(move.date)
        row(
            f"{'R' if name == '令和' else 'H'}{year:02}.{move.date:%m.%d}",
            *texts,
            *sides(move),
            f"*{yen(move.balance)}",
            space=1.9,
        )
    row(
        "",
        "合計",
        f"お支払 {count(month, money_out)}件  お預り {count(month, money_in)}件",
        yen(out),
        yen(into),
        space=2.4,
    )
    sheet.row((330, f"{long(month.end)}現在の残高"), (-555, f"{yen(month.closing)}円"), space=2.2)
    small_print(
        sheet,
        "残高欄のマイナス表示は、総合口座の当座貸越のご利用額です。内容にご不明な点がございましたら、お取引店までお問い合わせください。",
        75,
    )
    footers(sheet, "この預金は預金保険の対象です。", "{}/{}ページ")


def korean_newest_first(sheet, month):
    out, into = sums(month)
    shops = ("낙엽송제과", "궤도서점", "한빛주유소", "북부도시가스")
    block(sheet, 230, 55, "거래내역 조회", 16)
    box(
        sheet,
        40,
        110,
        90,
        "예금주|계좌번호|예금종류",
        "김서연",
        f"110-{month.number[:3]}-{month.number[3:]}7",
        "저축예금",
    )
    box(
        sheet,
        320,
        390,
        90,
        "조회기간|조회일시|정렬순서",
        f"{month.start:%Y.%m.%d} ~ {month.end:%Y.%m.%d}",
        f"{due(month):%Y.%m.%d} 10:42:17",
        "최근거래순",
    )
    across(
        sheet,
        (40, 200, 380),
        "총 건수|출금합계|입금합계",
        f"{len(month.true_moves)}건",
        f"{number(out)}원",
        f"{number(into)}원",
    )
    row = table(
        sheet,
        (40, 130, 185, -345, -415, -490, 505),
        "거래일시|적요|보낸분/받는분|출금액(원)|입금액(원)|잔액(원)|거래점",
    )
    for index, move in reversed(list(enumerate(month.moves))):
        texts = (
            ("타행이체", "(주)백로산업")
            if money_in(move)
            else ("자동이체" if move.cheque else "체크카드", shops[len(move.text) % 4])
        )
        row(
            f"{move.date:%Y.%m.%d} {7 + index // 5:02}:{index % 5 * 12:02}:09",
            *texts,
            *sides(move, empty="0"),
            number(move.balance),
            "인터넷" if money_in(move) else "서교동",
            space=2,
        )
    small_print(
        sheet,
        "본 명세는 고객의 편의를 위하여 제공되는 것으로, 증명서로 사용할 수 없습니다. "
        "잔액의 (-) 표시는 대출 사용액입니다.",
        75,
    )
    footers(sheet, "느티나무은행 고객센터 1599-0417", "{} / {}")


OVERSEAS = [
    Layout("Brazilian card with categories", brazilian_card_with_categories, card=True),
    Layout("Mexican with two balances", mexican_with_two_balances),
    Layout("Peruvian with channel codes", peruvian_with_channel_codes, font="Courier"),
    Layout("Japanese with era years", japanese_with_era_years, cents=False, font="HeiseiMin-W3"),
    Layout("Korean, newest first", korean_newest_first, cents=False, font="HYSMyeongJo-Medium"),
]
